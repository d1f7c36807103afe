package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/zonalsearch/zonal/internal/dict"
)

// A columnBuffer takes a column's values record by record.
type columnBuffer struct {
	text  []byte
	cells []bufferedCell
}

// A bufferedCell points at a key in text, with its spelling right after it.
type bufferedCell struct {
	start, keyEnd, end, doc uint32
	object                  uint16
}

func (c *columnBuffer) add(doc uint32, object uint16, key, spelling []byte) {
	start := len(c.text)
	c.text = append(append(c.text, key...), spelling...)
	c.cells = append(c.cells, bufferedCell{uint32(start), uint32(start + len(key)), uint32(len(c.text)), doc, object})
}

func (c *columnBuffer) key(cell uint32) []byte {
	return c.text[c.cells[cell].start:c.cells[cell].keyEnd]
}

func (c *columnBuffer) write(w *segmentWriter, name string) {
	if len(c.cells) == 0 {
		return
	}
	// Only the distinct values are sorted; each links its cells in order.
	type value struct {
		head        uint64
		first, last uint32
	}
	var values []value
	next, numbers := make([]uint32, len(c.cells)), map[string]int{}
	text, shared := string(c.text), len(c.key(0))
	for i, cell := range c.cells {
		key := text[cell.start:cell.keyEnd]
		if number, ok := numbers[key]; ok {
			next[values[number].last], values[number].last = uint32(i), uint32(i)
		} else {
			numbers[key], values = len(values), append(values, value{first: uint32(i), last: uint32(i)})
			shared = dict.SharedPrefix(key, c.key(0)[:shared])
		}
	}
	for i := range values {
		var head [8]byte
		copy(head[:], c.key(values[i].first)[shared:])
		values[i].head = binary.BigEndian.Uint64(head[:])
	}
	slices.SortFunc(values, func(a, b value) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		return bytes.Compare(c.key(a.first), c.key(b.first))
	})
	for _, v := range values {
		for i := v.first; ; i = next[i] {
			cell := c.cells[i]
			if w.column.add(cell.doc, cell.object, c.text[cell.keyEnd:cell.end]); i == v.last {
				break
			}
		}
		w.endValue(name, c.key(v.first))
	}
	w.endColumn(name)
}
