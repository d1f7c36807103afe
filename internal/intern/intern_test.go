package intern

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTableCountsRunsAsAMapDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	const letters = "aab!\xff\x80\xa0 \t\x00"
	text := make([]byte, 200_000)
	for i := range text {
		text[i] = letters[rng.IntN(len(letters)-i/1000%3)]
	}
	want := map[string]int{}
	for _, run := range bytes.FieldsFunc(text, func(r rune) bool { return r <= ' ' }) {
		want[string(run)]++
	}
	var table Table[int]
	for len(text) > 0 {
		key, size := FirstRun(text)
		if size > 0 {
			count, _ := table.Entry(key, text[:size])
			*count++
		}
		text = text[min(size+1, len(text)):]
	}
	got := map[string]int{}
	for run := range want {
		count, _ := table.Entry(KeyOf([]byte(run)), []byte(run))
		got[run] = *count
	}
	if table.Len() != len(want) || !cmp.Equal(want, got) {
		t.Errorf("%d runs, want %d:\n%s", table.Len(), len(want), cmp.Diff(want, got))
	}
}
