package query

import (
	"html"
	"strings"
	"unicode"
)

const (
	// A value of more bytes than this is cut to a snippet of about as many.
	snippetBytes = 240
	ellipsis     = "…"
)

// snippet returns a value, or the best stretch of a long one, with its marks.
func snippet(field, text string, marks []mark) Highlight {
	start, end := 0, len(text)
	if len(text) > snippetBytes {
		start, end = surround(text, densest(marks))
	}
	h := Highlight{Field: field, Text: text[start:end], Offset: start}
	for _, m := range marks {
		from, to := max(m.start, start)-start, min(m.end, end)-start
		if last := len(h.Spans) - 1; from >= to {
			continue
		} else if last >= 0 && from <= h.Spans[last][1] {
			h.Spans[last][1] = max(h.Spans[last][1], to)
		} else {
			h.Spans = append(h.Spans, [2]int{from, to})
		}
	}
	var b strings.Builder
	b.Grow(len(h.Text) + 16*len(h.Spans) + 2*len(ellipsis))
	b.WriteString(pick(start > 0, ellipsis, ""))
	done := 0
	for _, span := range h.Spans {
		for _, part := range [...]string{html.EscapeString(h.Text[done:span[0]]), "<mark>", html.EscapeString(h.Text[span[0]:span[1]]), "</mark>"} {
			b.WriteString(part)
		}
		done = span[1]
	}
	b.WriteString(html.EscapeString(h.Text[done:]))
	b.WriteString(pick(end < len(text), ellipsis, ""))
	h.HTML, h.Text = b.String(), strings.Clone(h.Text)
	return h
}

// densest returns the earliest stretch that has the most distinct terms, and
// leaves a snippet some room for context.
func densest(marks []mark) (best mark) {
	const room = snippetBytes * 3 / 4
	counts, most, first := map[int]int{}, 0, 0
	for last, m := range marks {
		counts[m.term]++
		for ; first < last && m.end-marks[first].start > room; first++ {
			if counts[marks[first].term]--; counts[marks[first].term] == 0 {
				delete(counts, marks[first].term)
			}
		}
		if len(counts) > most {
			most, best = len(counts), mark{start: marks[first].start, end: m.end}
		}
	}
	return best
}

// surround widens a stretch to a snippet that is cut between words, or in text
// without spaces, between characters.
func surround(text string, core mark) (start, end int) {
	spare := max(snippetBytes-(core.end-core.start), 0)
	start = min(core.start, max(min(core.start-spare/3, len(text)-snippetBytes), 0))
	end = max(core.end, min(start+snippetBytes, len(text)))
	start, end = runeStart(text, start), runeStart(text, end)
	if space := strings.IndexFunc(text[max(start-1, 0):core.start], unicode.IsSpace); start > 0 && space >= 0 {
		start = core.start - len(strings.TrimLeftFunc(text[start-1+space:core.start], unicode.IsSpace))
	}
	if end < len(text) {
		if space := strings.LastIndexFunc(text[core.end:end+1], unicode.IsSpace); space >= 0 {
			end = core.end + space
		}
	}
	return start, end
}
