package typo_test

import (
	"bytes"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/zonalsearch/zonal/internal/checked"
	"github.com/zonalsearch/zonal/internal/dict"
	"github.com/zonalsearch/zonal/internal/typo"
)

func TestDistanceCountsEditsOfLetters(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		edits int
	}{
		{"", "", 0}, {"", "abc", 3}, {"shoe", "shoe", 0}, {"shoe", "shoes", 1}, {"shoe", "sloe", 1}, {"shoe", "hsoe", 1},
		{"shoe", "hseo", 2}, {"東京", "京東", 1}, {"жук", "жк", 1}, {"kitten", "sitting", 3},
		{"ca", "abc", 3}, // no letter is edited twice
	} {
		if there, back := typo.Distance(c.a, c.b), typo.Distance(c.b, c.a); there != c.edits || back != c.edits {
			t.Errorf("%q and %q: got %d and %d, want %d", c.a, c.b, there, back, c.edits)
		}
	}
}

// within tries every edit in turn.
func within(a, b []rune, edits int) bool {
	switch {
	case edits < 0:
		return false
	case len(a) == 0 || len(b) == 0:
		return len(a)+len(b) <= edits
	case a[0] == b[0]:
		return within(a[1:], b[1:], edits)
	}
	return within(a[1:], b, edits-1) || within(a, b[1:], edits-1) || within(a[1:], b[1:], edits-1) ||
		(len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && within(a[2:], b[2:], edits-1))
}

func dictionaryOf(t *testing.T, keys []string) dict.Dict {
	var b dict.Builder
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		b.Add([]byte(key), nil)
	}
	var out bytes.Buffer
	var w checked.Writer
	w.Reset(&out)
	layout := b.Finish(&w)
	if err := w.Finish(); err != nil {
		t.Fatal(err)
	}
	file, err := checked.Open("test", out.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return dict.Open(file, layout)
}

func checkNear(t *testing.T, keys, words []string) {
	reversed := make([]string, len(keys))
	for i, key := range keys {
		reversed[i] = string(typo.AppendReversed(nil, []byte(key)))
	}
	d, r := dictionaryOf(t, keys), dictionaryOf(t, reversed)
	for _, word := range words {
		want := map[string]int{}
		for edits := range 3 {
			for _, key := range keys {
				if _, isNearer := want[key]; !isNearer && within([]rune(word), []rune(key), edits) {
					want[key] = edits
				}
			}
			var cursor, backward dict.Cursor
			for name, walk := range map[string]iter.Seq[int]{
				"forwards":  typo.Near(&cursor, word, edits),
				"both ways": typo.NearBothWays(&cursor, &backward, word, edits),
			} {
				cursor.Reset(&d)
				backward.Reset(&r)
				got := map[string]int{}
				for distance := range walk {
					got[string(cursor.Key)] = distance
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("%s, within %d of %q:\n%s", name, edits, word, diff)
				}
			}
		}
	}
}

func TestNearFindsWhatTryingEveryKeyFinds(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for _, alphabet := range []string{"ab", "abcd", "abcdefghijkl", "\x00a\x7fé東\ud7ff\ue000\U0010ffff"} {
		letters, words := []rune(alphabet), make([]string, 1050)
		for i := range words {
			for range r.IntN(8) {
				words[i] += string(letters[r.IntN(len(letters))])
			}
		}
		checkNear(t, words[50:], words[:80])
		checkNear(t, nil, words[:1])
	}
}

func FuzzNear(f *testing.F) {
	f.Add("shoe,shoes,hose,shop,she,", "hsoe")
	f.Add("東京,京都,\ud7ff,\U0010ffff", "京東")
	f.Fuzz(func(t *testing.T, keys, word string) {
		if utf8.ValidString(keys) && utf8.ValidString(word) && len(word) < 200 {
			checkNear(t, strings.Split(keys, ","), []string{word})
		}
	})
}
