package zones

import (
	"strings"

	"github.com/goccy/go-json/jsontext"
)

// AppendFields appends a record with only the fields that have some dotted names.
func (p *Editor) AppendFields(dst, record []byte, names []string) ([]byte, error) {
	kind := jsontext.Value(record).Kind()
	members, err := p.parts(nil, record)
	dst = append(dst, byte(kind))
	start := len(dst)
	for _, m := range members {
		isWhole, inner := false, names
		if kind == '{' {
			isWhole, inner = namesWithin(m.name, names)
		}
		valueKind := jsontext.Value(m.value).Kind()
		if err != nil || (!isWhole && (len(inner) == 0 || (valueKind != '{' && valueKind != '['))) {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if kind == '{' {
			dst = append(append(dst, m.name...), ':')
		}
		if isWhole {
			dst = append(dst, m.value...)
		} else {
			dst, err = p.AppendFields(dst, m.value, inner)
		}
	}
	return append(dst, closer(kind)), err
}

// namesWithin reports whether a member is among names, and returns the rest of
// those that lie inside it.
func namesWithin(quoted []byte, names []string) (isWhole bool, inner []string) {
	key, _ := jsontext.AppendUnquote(nil, quoted) // the record is valid
	for _, name := range names {
		if rest, ok := strings.CutPrefix(name, string(key)); ok && rest == "" {
			return true, nil
		} else if ok && rest[0] == '.' {
			inner = append(inner, rest[1:])
		}
	}
	return false, inner
}
