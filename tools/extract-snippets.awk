# Usage: awk -v out=FOLDER -f extract-snippets.awk PAGE...
# Writes each ```c and ```cpp block to FOLDER/PAGE-LINE.c or .cpp. A page's ```rust blocks go to FOLDER/PAGE.md, for
# rustdoc, on the lines that they had.

FNR == 1 {
    if (opened) exit
    page = FILENAME
    sub(/.*\//, "", page)
    sub(/\.md$/, "", page)
    rust = out "/" page ".md"
    rust_lines = 0
}

function keep_rust() {
    while (++rust_lines < FNR) print "" > rust
    print > rust
}

{ sub(/\r$/, "") }

/^ *```/ && !opened {
    opened = FILENAME ":" FNR
    language = tolower($0)
    gsub(/[ `]|,.*/, "", language)
    if (language == "c++") language = "cpp"
    program = language == "c" || language == "cpp" ? out "/" page "-" FNR "." language : ""
    if (program) printf "#line %d \"%s\"\n", FNR + 1, FILENAME > program
    if (language == "rust") keep_rust()
    next
}

opened && language == "rust" { keep_rust() }

/^ *```/ {
    if (program) close(program)
    opened = program = ""
}

program { print > program }

END {
    if (opened) {
        print opened ": this block is never closed" > "/dev/stderr"
        exit 1
    }
}
