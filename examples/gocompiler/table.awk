# Turns what Go's compiler prints for -S into optbench's table.
BEGIN { FS = "\t" }

function quoted(text) {
	gsub(/\\/, "&&", text)
	gsub(/"/, "\\\"", text)
	return text
}

function hex(digits, value, i) {
	for (i = 1; i <= length(digits); i++)
		value = 16 * value + index("0123456789abcdef", substr(digits, i, 1)) - 1
	return value + 0
}

# Jumps go to offsets, which shift with every change. They become labels.
function flush(i, labels, label, line) {
	if (name == "")
		return
	for (i = 1; i <= count; i++)
		if (offset[i] in targets && !(offset[i] in label))
			label[offset[i]] = "L" (++labels)
	printf "{\"function\": \"%s\", \"instructions\": %d, \"code_bytes\": %d, ", quoted(name), count, size
	printf "\"metrics\": {\"frame_bytes\": %d, \"bounds_checks\": %d}, \"listing\": \"%s:\\n", frame, checks, quoted(name)
	for (i = 1; i <= count; i++) {
		if (offset[i] in label && offset[i] != offset[i - 1])
			printf "%s:\\n", label[offset[i]]
		printf "  %s%s\\n", quoted(text[i]), (target[i] == "" ? "" : label[target[i]])
	}
	print "\"}"
	name = ""
}

/^[^\t]/ { flush() }

/^[^\t].* STEXT.* size=/ {
	name = $0
	sub(/ STEXT.*/, "", name)
	match($0, / size=[0-9]+/)
	size = substr($0, RSTART + 6, RLENGTH - 6)
	match($0, / locals=0x[0-9a-f]+/)
	frame = hex(substr($0, RSTART + 10, RLENGTH - 10))
	count = checks = 0
	offset[0] = -1
	split("", targets)
}

$3 == "TEXT" && $4 ~ /ABIWRAPPER/ { name = name " (ABI wrapper)" }

name != "" && $2 ~ /^0x[0-9a-f]+ [0-9]+ \(/ && $3 !~ /^(TEXT|PCDATA|FUNCDATA)$/ && !($3 == "NOP" && $4 == "") {
	split($2, place, " ")
	offset[++count] = place[2] + 0
	operands = $4
	target[count] = ""
	if (match(operands, /(^|, )[0-9]+$/)) {
		sub(/[0-9]+$/, "", operands)
		target[count] = substr($4, length(operands) + 1) + 0
		targets[target[count]]
	}
	text[count] = $3 " " operands
	checks += $4 ~ /^runtime\.panic(Bounds|Index|Slice)/
}

END { flush() }
