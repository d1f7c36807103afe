package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/zonalsearch/zonal"
)

// TestMain puts this binary on the PATH as zonal.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"zonal": main})
}

// TestScripts runs testdata/*.txtar. $SAMPLES is the folder of the sample catalogs.
func TestScripts(t *testing.T) {
	samples, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAMPLES", samples)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"finds": expectHits(slices.Sort), "ranks": expectHits(func([]string) {}), "scores": expectScores, "recode": recodeFile,
		},
	})
}

// searchInScript runs the search in "EXPECTED... <- ARGUMENTS...".
func searchInScript(ts *testscript.TestScript, negated bool, args []string) (expected []string, result zonal.Result) {
	arrow := slices.Index(args, "<-")
	if negated || arrow < 0 {
		ts.Fatalf("usage: EXPECTED... <- INDEX [QUERY] [FLAG...]")
	}
	ts.Check(ts.Exec("zonal", append([]string{"search", "--json"}, args[arrow+1:]...)...))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &result))
	return args[:arrow], result
}

// expectHits makes a command that checks the ids of a search's hits, once they are arranged.
func expectHits(arrange func([]string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		want, result := searchInScript(ts, negated, args)
		var got []string
		for _, hit := range result.Hits {
			got = append(got, hit.ID)
		}
		arrange(want)
		if arrange(got); !slices.Equal(got, want) {
			ts.Fatalf("got %q, want %q", got, want)
		}
	}
}

func expectScores(ts *testscript.TestScript, negated bool, args []string) {
	want, result := searchInScript(ts, negated, args)
	if !slices.EqualFunc(result.Hits, want, func(hit zonal.Hit, pair string) bool {
		id, text, _ := strings.Cut(pair, "=")
		score, err := strconv.ParseFloat(text, 64)
		return err == nil && hit.ID == id && math.Abs(hit.Score-score) < 1e-4
	}) {
		ts.Fatalf("want the scores %s", want)
	}
}

// recodeFile runs "recode FROM TO ENCODING [bom]". It ends lines as Windows does.
func recodeFile(ts *testscript.TestScript, _ bool, args []string) {
	encoding, err := htmlindex.Get(args[2])
	ts.Check(err)
	text := strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
	if len(args) > 3 {
		text = fmt.Sprint("\ufeff", text)
	}
	data, err := encoding.NewEncoder().Bytes([]byte(text))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o666))
}
