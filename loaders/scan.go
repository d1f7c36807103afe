package loaders

import "bytes"

// The index parses every record, on all cores. The one goroutine that reads
// only needs to find where values end, which is several times faster.

type byteClass uint8

const (
	literal byteClass = iota
	space
	quote
	opening
	closing
	separator
)

var classOf = [256]byteClass{
	' ': space, '\t': space, '\n': space, '\r': space, '"': quote,
	'{': opening, '[': opening, '}': closing, ']': closing, ',': separator, ':': separator,
}

// scanValue returns the length of the JSON value that text starts with, or -1
// if text ends first. Given scratch space, it also returns the value without
// white space between tokens: a slice of text if it had none, else of *scratch.
func scanValue(text []byte, scratch *[]byte) (end int, compact []byte) {
	var out []byte
	if scratch != nil {
		out = (*scratch)[:0]
	}
	depth, copied := 0, 0
	for i := 0; i < len(text); {
		switch classOf[text[i]] {
		case quote:
			if i = stringEnd(text, i+1); i < 0 {
				return -1, nil
			}
		case opening:
			depth++
			i++
		case closing:
			depth--
			i++
		case separator:
			i++
		case literal:
			for i++; i < len(text) && classOf[text[i]] == literal; {
				i++
			}
			if i == len(text) {
				return -1, nil
			}
		case space:
			from := i
			for i++; i < len(text) && classOf[text[i]] == space; {
				i++
			}
			if scratch != nil && from > 0 {
				out, copied = append(out, text[copied:from]...), i
				// Joining `1 2` would turn a mistake into a number.
				if i < len(text) && classOf[text[i]] == literal && classOf[text[from-1]] == literal {
					out = append(out, ' ')
				}
			}
		}
		if depth > 0 {
			continue
		}
		if copied == 0 {
			return i, text[:i:i]
		}
		*scratch = append(out, text[copied:i]...)
		return i, *scratch
	}
	return -1, nil
}

// stringEnd returns the offset after the quote that closes the string whose content starts at from, or -1.
func stringEnd(text []byte, from int) int {
	for i := from; ; i++ {
		n := bytes.IndexByte(text[i:], '"')
		if n < 0 {
			return -1
		}
		i += n
		escapes := 0
		for i-escapes > from && text[i-escapes-1] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return i + 1
		}
	}
}

// A skipper passes over an array, an object or a string that arrives in pieces.
type skipper struct {
	depth             int
	inString, escaped bool
}

// skip returns how much of text belongs to the value, and whether that ends it.
func (s *skipper) skip(text []byte) (n int, done bool) {
	for i, c := range text {
		switch {
		case s.escaped:
			s.escaped = false
		case c == '"':
			s.inString = !s.inString
		case s.inString:
			s.escaped = c == '\\'
		case classOf[c] == opening:
			s.depth++
		case classOf[c] == closing:
			s.depth--
		}
		if s.depth == 0 && !s.inString {
			return i + 1, true
		}
	}
	return len(text), false
}
