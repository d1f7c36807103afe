package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const repository = "../.."

// eachPage runs check on the fenced blocks of a language in each page of the manual.
func eachPage(t *testing.T, language string, check func(t *testing.T, blocks []string)) {
	pages, err := filepath.Glob(repository + "/docs/*.md")
	top, _ := filepath.Glob(repository + "/*.md") // the patterns fail alike
	if err != nil || len(pages) == 0 {
		t.Fatal("no pages:", err)
	}
	fence := regexp.MustCompile("(?ms)^ *```" + language + "\n(.*?)^ *```$")
	for _, page := range append(pages, top...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			var blocks []string
			for _, match := range fence.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1) {
				blocks = append(blocks, match[1])
			}
			if len(blocks) > 0 {
				check(t, blocks)
			}
		})
	}
}

// unindented starts each line that is not blank with a line break, so that a stretch matches only whole lines.
func unindented(text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines.WriteString("\n" + line)
		}
	}
	return lines.String() + "\n"
}

func TestGoInTheDocsComesFromCodeThatIsCompiled(t *testing.T) {
	var code strings.Builder
	err := filepath.WalkDir(repository, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		text, err := os.ReadFile(path)
		code.WriteString(unindented(string(text)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	eachPage(t, "go", func(t *testing.T, blocks []string) {
		for _, block := range blocks {
			if !strings.Contains(code.String(), unindented(block)) {
				t.Errorf("no .go file holds these lines:\n%s", block)
			}
		}
	})
}

// A page's commands run in order, in one folder that holds a copy of testdata.
func TestCommandsInTheDocsGiveTheOutputShown(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the commands are written for a POSIX shell")
	}
	eachPage(t, "console", func(t *testing.T, blocks []string) {
		folder := t.TempDir()
		if err := os.CopyFS(filepath.Join(folder, "testdata"), os.DirFS(repository+"/testdata")); err != nil {
			t.Fatal(err)
		}
		for _, block := range blocks {
			steps := regexp.MustCompile(`(?m)^ *\$ `).Split(block, -1)
			if steps[0] != "" {
				t.Errorf("a console block starts with a command:\n%s", block)
			}
			for _, step := range steps[1:] {
				command, want := splitStep(step)
				shell := exec.CommandContext(t.Context(), "sh", "-c", strings.ReplaceAll(command, "go run ./cmd/zonal ", "zonal "))
				shell.Dir, shell.Env = folder, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
				got, err := shell.CombinedOutput()
				if err != nil {
					t.Fatalf("$ %s\n%s%v", command, got, err)
				}
				if !shows(string(got), want) {
					t.Errorf("$ %s\n%sbut the page shows\n%s", command, got, want)
				}
			}
		}
	})
}

// splitStep parts a command, which a backslash or a here-document ending in EOF continues, from its output.
func splitStep(step string) (command, output string) {
	command = regexp.MustCompile(`\A(?:.*<<.*EOF.*\n(?s:.*?)\nEOF|(?:.*\\\n)*.*)`).FindString(step)
	return command, strings.TrimPrefix(step[len(command):], "\n")
}

// shows reports whether output holds the wanted lines in a row. A line "..." stands for any lines.
func shows(output, want string) bool {
	output = unindented(output)
	for stretch := range strings.SplitSeq(unindented(want), "\n...\n") {
		if stretch = unindented(stretch); stretch != "\n" {
			_, rest, found := strings.Cut(output, stretch)
			if output = "\n" + rest; !found {
				return false
			}
		}
	}
	return true
}

func TestOutputMustShowWholeLinesInOrder(t *testing.T) {
	for want, matches := range map[string]bool{
		"": true, "b\nc\n": true, "a\n...\nc\n": true, "...\nc\n...\n": true, "a\nc\n": false, "c\n...\na\n": false, "d\n": false,
	} {
		if shows("a\nb\nc\ndd\n", want) != matches {
			t.Errorf("%q: want %v", want, matches)
		}
	}
}
