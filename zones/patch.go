package zones

import (
	"bytes"
	"slices"

	"github.com/goccy/go-json/jsontext"
)

// An Editor patches and trims records. Unlike the libraries that decode into
// maps, it keeps the order and spelling of what it does not change. It is not
// safe for concurrent use.
type Editor struct {
	input   bytes.Buffer
	decoder jsontext.Decoder
}

type member struct {
	name, value []byte
}

// AppendPatched appends record with a JSON Merge Patch (RFC 7396) applied, except
// for the member called id, which only says which record is meant. Both are valid JSON.
func (p *Editor) AppendPatched(dst, record, patch []byte, id string) ([]byte, error) {
	if jsontext.Value(patch).Kind() != '{' {
		return append(dst, patch...), nil
	}
	var buffer [32]member
	changes, err := p.members(buffer[:0:8], patch)
	if err != nil {
		return nil, err
	}
	members, err := p.members(buffer[8:8], record)
	if err != nil {
		return nil, err
	}
	var places map[string]int // keeps a large patch linear
	if len(changes) > 16 {
		places = make(map[string]int, len(members))
		for i, m := range members {
			places[unquoted(m.name)] = i + 1
		}
	}
	for _, change := range changes {
		if id != "" && string(change.name[1:len(change.name)-1]) == id {
			continue
		}
		var i int
		if places != nil {
			i = places[unquoted(change.name)] - 1
		} else {
			i = slices.IndexFunc(members, func(m member) bool { return sameName(m.name, change.name) })
		}
		if i < 0 {
			i, members = len(members), append(members, member{name: change.name})
		}
		if jsontext.Value(change.value).Kind() == 'n' {
			members[i].value = nil
		} else if members[i].value, err = p.AppendPatched(nil, members[i].value, change.value, ""); err != nil {
			return nil, err
		}
	}
	dst = append(dst, '{')
	for i, m := range slices.DeleteFunc(members, func(m member) bool { return m.value == nil }) {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(append(append(dst, m.name...), ':'), m.value...)
	}
	return append(dst, '}'), nil
}

// members appends the members of a JSON value, which has none unless it is an object.
func (p *Editor) members(dst []member, value []byte) ([]member, error) {
	if jsontext.Value(value).Kind() != '{' {
		return dst, nil
	}
	return p.parts(dst, value)
}

// parts appends the members of an object, or the nameless ones of an array.
func (p *Editor) parts(dst []member, value []byte) ([]member, error) {
	kind := jsontext.Value(value).Kind()
	p.input = *bytes.NewBuffer(value)
	p.decoder.Reset(&p.input, allowLoneSurrogates...)
	_, err := p.decoder.ReadToken()
	for err == nil && byte(p.decoder.PeekKind()) != closer(kind) {
		var m member
		if kind == '{' {
			m.name, err = p.decoder.ReadValue()
		}
		if err == nil {
			m.value, err = p.decoder.ReadValue()
		}
		dst = append(dst, m)
	}
	return dst, err
}

func closer(kind jsontext.Kind) byte {
	if kind == '{' {
		return '}'
	}
	return ']'
}

func sameName(a, b []byte) bool {
	if bytes.IndexByte(a, '\\') >= 0 || bytes.IndexByte(b, '\\') >= 0 {
		return unquoted(a) == unquoted(b)
	}
	return bytes.Equal(a, b)
}

func unquoted(name []byte) string {
	text, _ := jsontext.AppendUnquote(nil, name) // the decoder checked it
	return string(text)
}
