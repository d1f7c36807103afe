// Package typo finds the keys of a sorted dictionary that lie within a few edits
// of a word. An edit adds, drops or changes a letter, or swaps two neighbours.
package typo

import (
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/zonalsearch/zonal/internal/dict"
)

// A table holds one row of edit distances for each letter of a candidate, so
// that candidates with a common prefix share their work.
type table struct {
	word, letters []rune
	rows          []int
}

func newTable(word string) table {
	t := table{word: []rune(word)}
	t.letters, t.rows = make([]rune, 0, len(t.word)+4), make([]int, len(t.word)+1, (len(t.word)+1)*min(len(t.word)+5, 40))
	for i := range t.rows {
		t.rows[i] = i
	}
	return t
}

func (t *table) truncate(letters int) {
	t.letters, t.rows = t.letters[:letters], t.rows[:(letters+1)*(len(t.word)+1)]
}

// push adds a letter, and returns the least distance that a candidate with these
// first letters can have.
func (t *table) push(letter rune) int {
	width, n := len(t.word)+1, len(t.letters)
	t.rows = slices.Grow(t.rows, width)[:(n+2)*width]
	above, row := t.rows[n*width:][:width], t.rows[(n+1)*width:][:width]
	row[0] = n + 1
	least := row[0]
	for j, wanted := range t.word {
		cost := above[j]
		if wanted != letter {
			cost = min(cost, above[j+1], row[j]) + 1
			if n > 0 && j > 0 && t.word[j-1] == letter && wanted == t.letters[n-1] {
				cost = min(cost, t.rows[(n-1)*width+j-1]+1)
			}
		}
		row[j+1], least = cost, min(least, cost)
	}
	t.letters = append(t.letters, letter)
	return least
}

func (t *table) distance() int { return t.rows[len(t.rows)-1] }

// Distance returns the number of edits between two words.
func Distance(a, b string) int {
	t := newTable(a)
	for _, letter := range b {
		t.push(letter)
	}
	return t.distance()
}

// Near moves a cursor, which stands before its first key, to each key within
// some edits of word, and yields the key's distance.
func Near(cursor *dict.Cursor, word string, edits int) iter.Seq[int] {
	return walk(cursor, word, budget{edits: edits})
}

// NearBothWays is [Near] for a dictionary that also comes with its keys reversed,
// and is many times quicker. It may visit a key twice.
//
// A word's letters are parted around a middle one, so that no edit touches both
// parts. Either the first part has at most half of the edits, or the last has
// less than half. Each is a narrow walk from its own end.
func NearBothWays(forward, backward *dict.Cursor, word string, edits int) iter.Seq[int] {
	return func(yield func(int) bool) {
		letters := utf8.RuneCountInString(word)
		first := (letters + edits/2) / 2
		for distance := range walk(forward, word, budget{edits, edits / 2, first - edits/2}) {
			if !yield(distance) {
				return
			}
		}
		if edits == 0 {
			return
		}
		early, key := (edits-1)/2, AppendReversed(nil, []byte(word))
		for distance := range walk(backward, string(key), budget{edits, early, letters - first - 1 - early}) {
			if key = AppendReversed(key[:0], backward.Key); forward.Find(key) && !yield(distance) {
				return
			}
		}
	}
}

// AppendReversed appends the letters of a word from last to first.
func AppendReversed(dst, word []byte) []byte {
	for len(word) > 0 {
		_, size := utf8.DecodeLastRune(word)
		dst, word = append(dst, word[len(word)-size:]...), word[:len(word)-size]
	}
	return dst
}

// A budget allows some edits in all, and fewer in a candidate's first letters.
type budget struct{ edits, earlyEdits, earlyLetters int }

// at returns the edits allowed up to and with the letter at an index.
func (b budget) at(letter int) int {
	if letter < b.earlyLetters {
		return b.earlyEdits
	}
	return b.edits
}

func walk(cursor *dict.Cursor, word string, b budget) iter.Seq[int] {
	return func(yield func(int) bool) {
		t := newTable(word)
		target := make([]byte, 0, 32)
		for ok := cursor.Next(); ok; {
			if t.follow(cursor.Key, b) {
				if t.distance() <= b.edits && !yield(t.distance()) {
					return
				}
				ok = cursor.Next()
			} else if ok = t.advance(b); ok {
				target = target[:0]
				for _, letter := range t.letters {
					target = utf8.AppendRune(target, letter)
				}
				from := cursor.Ordinal
				ok = cursor.Seek(target) && cursor.Ordinal > from // keys out of order must not make a loop
			}
		}
	}
}

// follow makes key the candidate. It stops, and reports false, at the first
// letter that puts the candidate out of reach.
func (t *table) follow(key []byte, b budget) bool {
	n := 0
	for _, letter := range string(key) {
		if n >= len(t.letters) || t.letters[n] != letter {
			if t.truncate(n); t.push(letter) > b.at(n) {
				return false
			}
		}
		n++
	}
	t.truncate(n)
	return true
}

// advance moves from a hopeless prefix to the next one in order that is in reach.
func (t *table) advance(b budget) bool {
	for n := len(t.letters) - 1; n >= 0; n-- {
		letter, edits := t.letters[n], b.at(n)
		t.truncate(n)
		if slices.Min(t.rows[n*(len(t.word)+1):]) < edits { // an edit is to spare, so any letter will do
			if letter++; !utf8.ValidRune(letter) {
				letter = max(letter, 0xe000)
			}
			if letter <= utf8.MaxRune {
				t.push(letter)
				return true
			}
			continue
		}
		// Only a nearby letter of the word can come next.
		nearby := t.word[min(max(0, n-edits-1), len(t.word)):min(len(t.word), n+edits+1)]
		for {
			next := rune(-1)
			for _, r := range nearby {
				if r > letter && (next < 0 || r < next) {
					next = r
				}
			}
			if letter = next; letter < 0 {
				break
			}
			if t.push(letter) <= edits {
				return true
			}
			t.truncate(n)
		}
	}
	return false
}
