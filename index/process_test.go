package index_test

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/zonalsearch/zonal/index"
	"github.com/zonalsearch/zonal/internal/vfs"
	"github.com/zonalsearch/zonal/loaders"
)

var kills = flag.Int("kills", 6, "how many writing processes to kill")

const childFolder = "ZONAL_TEST_WRITER"

// round returns the changes of a commit, and makes them in the model. The
// record "round" holds the number of the last commit.
func round(number int, model catalog) []loaders.Record {
	h := historian{rand.New(rand.NewPCG(uint64(number), 6)), model, 400}
	var records []loaders.Record
	for range []int{3, 10, 40, 300}[h.IntN(4)] {
		records = append(records, h.change())
	}
	model["round"] = product{ID: "round", Price: number}
	return append(records, model["round"].put())
}

// writeUntilKilled commits round after round, and prints the number of each.
func writeUntilKilled(t *testing.T, path string) {
	go func() { // never outlive the parent
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	s, err := index.Open(path, index.Options{MemoryBudget: 48 << 10})
	succeed(t, err)
	model := catalogOf(t, s)
	for number := model["round"].Price + 1; ; number++ {
		succeed(t, load(s, index.LoadOptions{}, round(number, model)...))
		fmt.Println(number)
	}
}

type writerProcess struct {
	command      *exec.Cmd
	lines        *bufio.Scanner
	acknowledged int
}

func startWriter(t *testing.T, path string) *writerProcess {
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestAKilledWriterLosesNoCommit$")
	command.Env, command.Stderr = append(os.Environ(), childFolder+"="+path), os.Stderr
	_, err := command.StdinPipe()
	succeed(t, err)
	out, err := command.StdoutPipe()
	succeed(t, err)
	succeed(t, command.Start())
	return &writerProcess{command: command, lines: bufio.NewScanner(out)}
}

// next waits for the next commit, and reports false when the process has ended.
func (p *writerProcess) next(t *testing.T) bool {
	if !p.lines.Scan() {
		return false
	}
	var err error
	p.acknowledged, err = strconv.Atoi(p.lines.Text())
	succeed(t, err)
	return true
}

func (p *writerProcess) kill(t *testing.T) {
	succeed(t, p.command.Process.Kill())
	for p.next(t) {
	}
	if p.command.Wait() == nil {
		t.Fatal("the writer ended by itself")
	}
}

// catchUp brings the model to the round that a store holds, and compares them.
func catchUp(t *testing.T, model catalog, s *index.Store) int {
	t.Helper()
	got := catalogOf(t, s)
	for model["round"].Price < got["round"].Price {
		round(model["round"].Price+1, model)
	}
	if !maps.Equal(model, got) {
		equal(t, model, got)
	}
	return got["round"].Price
}

func TestAKilledWriterLosesNoCommit(t *testing.T) {
	if path := os.Getenv(childFolder); path != "" {
		writeUntilKilled(t, path)
	}
	path, model, random := t.TempDir(), catalog{}, rand.New(rand.NewPCG(7, 7))
	midway, unacknowledged := 0, 0
	for range *kills {
		p := startWriter(t, path)
		equal(t, true, p.next(t))
		time.Sleep(time.Duration(random.IntN(60_000)) * time.Microsecond)
		p.kill(t)
		midway += min(1, len(strayFiles(t, vfs.Dir(path))))
		s, err := index.Open(path, index.Options{})
		succeed(t, err)
		ahead := catchUp(t, model, s) - p.acknowledged
		if unacknowledged += ahead; ahead != 0 && ahead != 1 {
			t.Fatalf("the index is %d commits ahead of round %d", ahead, p.acknowledged)
		}
		succeed(t, s.Check(t.Context()))
		succeed(t, s.Close())
		equal(t, []string{}, strayFiles(t, vfs.Dir(path)))
	}
	t.Logf("%d kills in %d commits: %d left unfinished files, and %d came between a commit and its answer", *kills, model["round"].Price, midway, unacknowledged)
}

func TestAnotherProcessMayReadButNotWrite(t *testing.T) {
	path, model := t.TempDir(), catalog{}
	p := startWriter(t, path)
	defer p.kill(t)
	equal(t, true, p.next(t))
	if _, err := index.Open(path, index.Options{}); !errors.Is(err, index.ErrLocked) {
		t.Fatalf("a second writer got %v", err)
	}
	reader, err := index.Open(path, readOnly)
	succeed(t, err)
	defer func() { succeed(t, reader.Close()) }()
	for range 12 {
		equal(t, true, p.next(t))
		for catchUp(t, model, reader) < p.acknowledged { // with no call to Refresh
			time.Sleep(time.Millisecond)
		}
		succeed(t, reader.Check(t.Context()))
	}
	copied := t.TempDir()
	succeed(t, reader.Backup(t.Context(), copied))
	backup, err := index.Open(copied, index.Options{})
	succeed(t, err)
	catchUp(t, model, backup)
	succeed(t, backup.Close())
}
