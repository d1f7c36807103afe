package zonal_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/loaders"
)

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAt(t testing.TB, path string, options zonal.Options) *zonal.Index {
	t.Helper()
	ix, err := zonal.OpenWith(path, options)
	succeed(t, err)
	t.Cleanup(func() { succeed(t, ix.Close()) })
	return ix
}

func loadText(t testing.TB, ix *zonal.Index, text string) {
	t.Helper()
	_, err := ix.Load(t.Context(), loaders.Read(strings.NewReader(text), loaders.Options{}))
	succeed(t, err)
}

func exported(t testing.TB, ix *zonal.Index) string {
	t.Helper()
	var out bytes.Buffer
	_, err := ix.Export(t.Context(), &out)
	succeed(t, err)
	return out.String()
}

func TestExportKeepsEveryID(t *testing.T) {
	const action = `{"index":{"_id":"a\"b"}}` + "\n"
	for name, c := range map[string]struct{ input, id, want string }{
		"own id":         {`{"ID": 7, "n": 1.50}`, "7", `{"ID": 7, "n": 1.50}`},
		"numbered":       {"{\"n\": 1}\n{ }", "2", "{\"_id\":\"1\",\"n\": 1}\n{\"_id\":\"2\"}"},
		"from outside":   {action + `{"n":1}`, `a"b`, `{"_id":"a\"b","n":1}`},
		"the same twice": {action + `{"id":"a\"b"}`, `a"b`, `{"id":"a\"b"}`},
		"two ids":        {action + `{"id":5}`, `a"b`, action + `{"id":5}`},
	} {
		t.Run(name, func(t *testing.T) {
			ix, again := zonal.InMemory(), zonal.InMemory()
			loadText(t, ix, c.input)
			if diff := cmp.Diff(c.want+"\n", exported(t, ix)); diff != "" {
				t.Error(diff)
			}
			loadText(t, again, exported(t, ix))
			_, err := again.Get(c.id)
			succeed(t, err)
		})
	}
}

func TestBackupIsAWholeIndex(t *testing.T) {
	original, copied := t.TempDir(), filepath.Join(t.TempDir(), "new", "copy")
	ix := openAt(t, original, zonal.Options{})
	reader := openAt(t, original, zonal.Options{ReadOnly: true})
	_, err := ix.Load(t.Context(), loaders.Files(loaders.Options{}, "testdata/shop.jsonl"))
	succeed(t, err)
	succeed(t, reader.Backup(t.Context(), copied))
	backup := openAt(t, copied, zonal.Options{})
	succeed(t, backup.Check(t.Context()))
	if diff := cmp.Diff(exported(t, ix), exported(t, backup)); diff != "" {
		t.Error(diff)
	}
}

func TestBackupRefusesAFolderWithFiles(t *testing.T) {
	own, foreign := t.TempDir(), t.TempDir()
	succeed(t, os.WriteFile(filepath.Join(foreign, "notes.txt"), nil, 0o666))
	ix := openAt(t, own, zonal.Options{})
	for _, path := range []string{own, foreign} {
		if err := ix.Backup(t.Context(), path); err == nil || !strings.Contains(err.Error(), "new or empty folder") {
			t.Errorf("backup into %s: %v", path, err)
		}
	}
	if entries, _ := os.ReadDir(foreign); len(entries) != 1 {
		t.Errorf("the folder now holds %v", entries)
	}
	succeed(t, ix.Check(t.Context()))
}
