package loaders

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
)

// An action is the line of an Elasticsearch bulk file that says what to do.
type action struct {
	op      Op
	id      string
	idErr   error
	index   []byte // as written, with its quotes
	foreign bool   // it has a parameter that Elasticsearch does not
	text    []byte
	line    int
}

var (
	bulkVerbs      = map[string]Op{`"index"`: Put, `"create"`: Put, `"update"`: Patch, `"delete"`: Delete}
	bulkParameters = wordSet(`_type _source _routing routing _parent parent _version version _version_type version_type
		_retry_on_conflict retry_on_conflict if_seq_no if_primary_term pipeline require_alias require_data_stream
		dynamic_templates list_executed_pipelines`)
)

// startsWithAction looks past a broken first action and its document.
func startsWithAction(sample []byte) bool {
	lines := 0
	for line := range bytes.Lines(sample) {
		if a, ok := parseAction(trim(line)); ok && !a.foreign {
			return true
		}
		if lines++; lines == 3 {
			break
		}
	}
	return false
}

func (f *file) readBulk() error {
	var (
		waiting action // for its document, when text is set
		indexes indexWatch
	)
	for {
		text, line, err := f.nextLine()
		if err != nil {
			return err
		}
		next, isAction := parseAction(text)
		if waiting.text != nil {
			a := waiting
			waiting = action{}
			if text != nil && (!isAction || next.foreign) {
				if err := f.emitDocument(a, text, line); err != nil {
					return err
				}
				continue
			}
			if err := f.reject(a.line, a.text, errors.New("the bulk action has no document on the next line")); err != nil {
				return err
			}
		}
		indexes.note(f, next.index)
		switch {
		case text == nil:
			return nil
		case !utf8.Valid(text):
			err = f.rejectText(line, text)
		case !isAction:
			err = f.reject(line, text, errors.New(`expected a bulk action, such as {"index":{"_id":"1"}}`))
		case next.op != Delete:
			waiting, waiting.text, waiting.line = next, text, line
		case next.idErr != nil:
			err = f.reject(line, text, next.idErr)
		default:
			err = f.emit(Record{ID: next.id, Op: Delete}, line)
		}
		if err != nil {
			return err
		}
	}
}

func (f *file) emitDocument(a action, text []byte, line int) error {
	if !utf8.Valid(text) {
		return f.rejectText(line, text)
	}
	if a.idErr != nil {
		return f.reject(a.line, bytes.Join([][]byte{a.text, text}, []byte{'\n'}), a.idErr)
	}
	if a.op == Patch {
		var update struct {
			Doc json.RawMessage `json:"doc"`
		}
		if err := json.Unmarshal(text, &update); err != nil {
			return f.reject(line, text, fmt.Errorf("the bulk update is not valid: %w", err))
		}
		if !hasPrefix(update.Doc, "{") {
			return f.reject(line, text, errors.New(`a bulk update needs a "doc" object; scripts are not run`))
		}
		text = update.Doc
	}
	return f.emit(Record{JSON: text, ID: a.id, Op: a.op}, line)
}

// parseAction sees every line of the file, so it turns documents away at their first name.
func parseAction(text []byte) (a action, ok bool) {
	if !isObjectLine(text) {
		return a, false
	}
	inner := trimLeft(text[1:])
	end, _ := scanValue(inner, nil)
	if end < 0 {
		return a, false
	}
	if a.op, ok = bulkVerbs[string(inner[:end])]; !ok {
		return a, false
	}
	_, parameters, rest := cutMember(inner)
	if !hasPrefix(parameters, "{") || len(rest) > 0 || !json.Valid(text) {
		return a, false
	}
	for rest = trimLeft(parameters[1:]); hasPrefix(rest, `"`); {
		var name, value []byte
		switch name, value, rest = cutMember(rest); string(name) {
		case "_id":
			a.id, a.idErr = parseID(value)
		case "_index":
			a.index = value
		default:
			a.foreign = a.foreign || !bulkParameters[string(name)]
		}
	}
	if a.id == "" && a.idErr == nil && a.op != Put {
		a.idErr = errors.New(`a bulk update or delete needs an "_id"`)
	}
	return a, true
}

// cutMember splits `"name": value,` or `"name": value}` off text. The name
// keeps its escapes. All are nil if text does not start that way.
func cutMember(text []byte) (name, value, rest []byte) {
	end, _ := scanValue(text, nil)
	if end < 2 {
		return nil, nil, nil
	}
	name, rest = text[1:end-1], trimLeft(text[end:])
	if !hasPrefix(rest, ":") {
		return nil, nil, nil
	}
	rest = trimLeft(rest[1:])
	if end, _ = scanValue(rest, nil); end <= 0 {
		return nil, nil, nil
	}
	if value, rest = rest[:end], trimLeft(rest[end:]); len(rest) == 0 {
		return nil, nil, nil
	}
	return name, value, trimLeft(rest[1:])
}

func parseID(value []byte) (string, error) {
	switch jsontext.Value(value).Kind() {
	case jsontext.KindString:
		var room [64]byte
		id, err := jsontext.AppendUnquote(room[:0], value)
		if err != nil {
			return "", fmt.Errorf(`the bulk action's "_id" is not valid text: %w`, err)
		}
		return string(id), nil
	case jsontext.KindNumber:
		return string(value), nil
	case jsontext.KindNull:
		return "", nil
	}
	return "", errors.New(`the bulk action's "_id" must be a string or a number`)
}

// An indexWatch warns once when a file feeds several indexes, whose ids may collide in one.
type indexWatch struct {
	first  string
	warned bool
}

func (w *indexWatch) note(f *file, index []byte) {
	switch {
	case index == nil, w.warned, string(index) == w.first:
	case w.first == "":
		w.first = string(index)
	default:
		w.warned = true
		f.advise("the actions name several indexes (%.40q, %.40q); all their records go into this one",
			bytes.Trim([]byte(w.first), `"`), bytes.Trim(index, `"`))
	}
}
