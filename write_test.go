package zonal_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zonalsearch/zonal"
)

func TestABatchCopiesWhatItIsGiven(t *testing.T) {
	ix, batch := zonal.InMemory(), new(zonal.Batch)
	record, ids := map[string]int{}, []string{"1"}
	for id := range 3 {
		record["id"] = id
		batch.Put(record)
	}
	batch.Delete(ids...)
	ids[0] = "2"
	_, err := ix.Apply(t.Context(), batch)
	succeed(t, err)
	if diff := cmp.Diff("{\"id\":0}\n{\"id\":2}\n", exported(t, ix)); diff != "" {
		t.Error(diff)
	}
}

func TestABadRecordFailsItsBatchByNumber(t *testing.T) {
	for _, bad := range []any{`{"id":`, func() {}} {
		ix := zonal.InMemory()
		_, err := ix.Apply(t.Context(), new(zonal.Batch).Put(`{"id":1}`).Put(`{"id":2}`, bad))
		if err == nil || !strings.HasPrefix(err.Error(), "record 3: ") || exported(t, ix) != "" {
			t.Errorf("got %v, and the index holds %q", err, exported(t, ix))
		}
	}
}
