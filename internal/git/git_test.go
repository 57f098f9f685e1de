package git

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

// newRepo makes a repository with a private configuration, and runs a script in it.
func newRepo(t *testing.T, script string) Repo {
	t.Helper()
	testenv.Tool(t, "git")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir := t.TempDir()
	shell(t, dir, `git config --global user.name test; git config --global user.email test@example.com
		git config --global protocol.file.allow always
		git init -qb main; echo one >a; echo one >b; echo '*.o' >.gitignore; commit; `+script)
	return open(t, dir)
}

func open(t *testing.T, dir string) Repo {
	t.Helper()
	r, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	return string(testenv.Run(t, nil, "sh", "-ec", `cd "$0"; commit() { git add -A; git commit -qm change; }; `+script, dir))
}

// checkOutParent returns a checkout of the commit before HEAD.
func checkOutParent(t *testing.T, r Repo) (*Checkout, error) {
	c := r.Temporary(filepath.Join(t.TempDir(), "base"))
	return c, c.Switch(t.Context(), r.Resolve(t.Context(), "HEAD~1"))
}

func TestNoGitIsNoRepository(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if _, err := Open(t.Context(), dir); !errors.Is(err, ErrNoRepository) {
		t.Errorf("got %v", err)
	}
}

func TestAHooksVariablesAreIgnored(t *testing.T) {
	r := newRepo(t, "mkdir sub")
	t.Setenv("GIT_DIR", filepath.Join(r.Root, ".git"))
	if got := open(t, filepath.Join(r.Root, "sub")); got.Root != r.Root {
		t.Errorf("the root is %s, want %s", got.Root, r.Root)
	}
}

func TestStatusSeesWhatGitWasToldToOverlook(t *testing.T) {
	const submodule = `git init -q ../sub; (cd ../sub; echo one >s; commit); git submodule -q add ../sub lib; commit; git config submodule.lib.ignore all; `
	for script, want := range map[string]string{
		"true":        "[] [] [] false",
		"echo two >a": "[a] [] [] false",
		"git update-index --assume-unchanged a b; echo two >a":                "[a] [] [] false",
		"git update-index --assume-unchanged a; rm a":                         "[a] [] [] false",
		"git update-index --skip-worktree a b; echo two >b":                   "[b] [] [] false",
		"git update-index --skip-worktree a; rm a":                            "[] [] [] true",
		"git config status.showUntrackedFiles no; mkdir d; touch d/new d/x.o": "[] [d/new] [d/x.o] false",
		"mkdir -p .git/info; echo new >.git/info/exclude; touch new":          "[] [] [new] false",
		submodule + "echo two >lib/s; touch lib/new":                          "[lib/s] [lib/new] [] false",
	} {
		t.Run("", func(t *testing.T) {
			s, err := newRepo(t, script).Status(t.Context())
			if got := fmt.Sprint(s.Edited, s.Untracked, s.Ignored, s.Sparse); got != want || err != nil {
				t.Errorf("after %s\ngot %s, %v; want %s", script, got, err, want)
			}
		})
	}
}

func TestFileFollowsLinks(t *testing.T) {
	r := newRepo(t, "ln -s a link; ln -s /etc/passwd outside; commit")
	for path, want := range map[string]string{"a": "one\n", "link": "one\n", "outside": "", "missing": ""} {
		if data, ok := r.File(t.Context(), "HEAD", path); string(data) != want || ok != (want != "") {
			t.Errorf("%s: got %q, %t", path, data, ok)
		}
	}
}

func TestACheckoutWritesFilesAsTheUsersTreeDoes(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"a local setting":  {"git config --global core.autocrlf true; git config core.autocrlf false", "one\n"},
		"local attributes": {"mkdir -p .git/info; echo 'a eol=crlf' >.git/info/attributes", "one\r\n"},
		"a local filter": {
			"git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'tr A-Z a-z'; echo 'a filter=up' >.gitattributes; commit", "ONE\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			base, err := checkOutParent(t, newRepo(t, c.script+"; git tag -am first v1; echo two >b; commit"))
			if err != nil {
				t.Fatal(err)
			}
			if got := shell(t, base.Root, "cat a; git describe"); got != c.want+"v1\n" {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestLargeFilesAreAsTheUserHasThem(t *testing.T) {
	testenv.Tool(t, "git-lfs")
	r := newRepo(t, `git lfs install --skip-repo; git lfs track '*.bin'; echo old >x.bin; commit; echo new >x.bin; commit
		GIT_LFS_SKIP_SMUDGE=1 git clone -q "file://$PWD" ../pointers`)
	for root, want := range map[string]string{r.Root: "old\n", filepath.Join(r.Root, "../pointers"): "version https://git-lfs"} {
		base, err := checkOutParent(t, open(t, root))
		if err != nil {
			t.Fatal(err)
		}
		if got := shell(t, base.Root, "cat x.bin"); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPartialCloneIsLeftAsItWas(t *testing.T) {
	r := newRepo(t, `git config uploadpack.allowFilter true; echo 'a export-ignore' >.gitattributes; commit; echo two >a; commit
		git clone -q --filter=blob:none "file://$PWD" ../partial`)
	partial := open(t, filepath.Join(r.Root, "../partial"))
	before := shell(t, partial.Root, "find .git -type f")
	base, err := checkOutParent(t, partial)
	if err != nil {
		t.Fatal(err)
	}
	if got := shell(t, base.Root, "cat a"); got != "one\n" || shell(t, partial.Root, "find .git -type f") != before {
		t.Errorf("the file holds %q, or the clone has gained files", got)
	}
}

func TestAShallowSubmoduleIsNamed(t *testing.T) {
	r := newRepo(t, `git init -q ../sub; (cd ../sub; echo one >s; commit); git submodule -q add "file://$PWD/../sub" lib; commit
		(cd ../sub; echo two >s; commit); git -C lib pull -q; commit
		git clone -q --recurse-submodules --shallow-submodules "file://$PWD" ../shallow`)
	_, err := checkOutParent(t, open(t, filepath.Join(r.Root, "../shallow")))
	if !errors.Is(err, ErrHistory) || !strings.Contains(err.Error(), "shallow/lib fetch --unshallow") {
		t.Errorf("got %v", err)
	}
}
