package dict

import (
	"bytes"
	"iter"
	"slices"
)

// Merge walks cursors that stand before their first keys. It yields each
// distinct key, in order, with the ascending indexes of the cursors now at it.
func Merge(cursors []Cursor) iter.Seq2[[]byte, []int] {
	return func(yield func([]byte, []int) bool) {
		var queue, at []int // queue descends, so that the next key is last
		advance := func(i int) {
			if !cursors[i].Next() {
				return
			}
			place, _ := slices.BinarySearchFunc(queue, i, func(a, b int) int {
				if order := bytes.Compare(cursors[b].Key, cursors[a].Key); order != 0 {
					return order
				}
				return b - a
			})
			queue = slices.Insert(queue, place, i)
		}
		for i := range cursors {
			advance(i)
		}
		for len(queue) > 0 {
			key := cursors[queue[len(queue)-1]].Key
			for at = at[:0]; len(queue) > 0 && bytes.Equal(cursors[queue[len(queue)-1]].Key, key); queue = queue[:len(queue)-1] {
				at = append(at, queue[len(queue)-1])
			}
			if !yield(key, at) {
				return
			}
			for _, i := range at {
				advance(i)
			}
		}
	}
}
