set -e
git log -1 --format=%s >>"$WORK/builds"
test ! -e broken
mkdir -p out
echo "exec planted opt -p $(cat passes) \"\$1\"" | cat header - >out/tool
chmod +x out/tool
