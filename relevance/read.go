package relevance

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	json "github.com/goccy/go-json"

	"github.com/zonalsearch/zonal/loaders"
)

// A Query is what a user typed, under the id that its judgements use.
type Query struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Judgements holds grades by the id of a query, then of a record. A grade of 1 or
// more means relevant, and a record without one is not.
type Judgements map[string]map[string]int

// ReadQueries reads one query from each line: a JSON object with "id" (or "_id")
// and "text", or an id, a tab and the text. A bad line is a [*loaders.Error]
// that places it in the file called name.
func ReadQueries(r io.Reader, name string) ([]Query, error) {
	var queries []Query
	seen := map[string]bool{}
	err := eachLine(r, name, func(line string) error {
		q, err := parseQuery(line)
		if err != nil {
			return err
		}
		if seen[q.ID] {
			return fmt.Errorf("a second query has the id %q", q.ID)
		}
		seen[q.ID], queries = true, append(queries, q)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return queries, nil
}

func parseQuery(line string) (q Query, err error) {
	if strings.HasPrefix(line, "{") {
		var object struct {
			ID      idText `json:"id"`
			OtherID idText `json:"_id"`
			Text    string `json:"text"`
		}
		if err := json.Unmarshal([]byte(line), &object); err != nil {
			return q, fmt.Errorf("not a JSON object with an id and a text: %w", err)
		}
		q = Query{string(cmp.Or(object.ID, object.OtherID)), object.Text}
	} else if id, text, ok := strings.Cut(line, "\t"); ok {
		q = Query{strings.TrimSpace(id), text}
	} else {
		return q, errors.New(`a query is {"id": …, "text": …}, or an id, a tab and a text`)
	}
	switch {
	case q.ID == "":
		return q, errors.New("the query has no id")
	case strings.TrimSpace(q.Text) == "":
		return q, fmt.Errorf("query %q has no text", q.ID)
	}
	return q, nil
}

// An idText is a JSON string, or the digits of a number.
type idText string

func (id *idText) UnmarshalJSON(text []byte) error {
	if _, err := strconv.ParseFloat(string(text), 64); err == nil {
		*id = idText(text)
		return nil
	}
	return json.Unmarshal(text, (*string)(id))
}

// ReadJudgements reads TREC judgements: on each line a query's id, a column that
// is ignored, a record's id and a whole grade. After BEIR's header, lines lack the
// second column. A bad line is a [*loaders.Error] that places it in the file called name.
func ReadJudgements(r io.Reader, name string) (Judgements, error) {
	judgements, columns := Judgements{}, 4
	err := eachLine(r, name, func(line string) error {
		fields := strings.Split(line, "\t") // only tabs let an id hold spaces
		if len(fields) != columns {
			fields = strings.Fields(line)
		}
		if len(judgements) == 0 && slices.Equal(fields, []string{"query-id", "corpus-id", "score"}) {
			columns = 3
			return nil
		}
		if len(fields) != columns {
			return fmt.Errorf("%d columns, where a judgement has %d, as in: QUERY %sRECORD GRADE", len(fields), columns, strings.Repeat("0 ", columns-3))
		}
		query, record := strings.TrimSpace(fields[0]), strings.TrimSpace(fields[columns-2])
		grade, err := strconv.Atoi(strings.TrimSpace(fields[columns-1]))
		if err != nil {
			return fmt.Errorf("the grade %q is not a whole number", fields[columns-1])
		}
		if earlier, ok := judgements[query][record]; ok && earlier != grade {
			return fmt.Errorf("record %q already has the grade %d for query %q", record, earlier, query)
		}
		if judgements[query] == nil {
			judgements[query] = map[string]int{}
		}
		judgements[query][record] = grade
		return nil
	})
	if err != nil {
		return nil, err
	}
	return judgements, nil
}

const maxLineBytes = 1 << 20

// eachLine visits the lines that are not blank, and adds its place to an error.
func eachLine(r io.Reader, name string, visit func(line string) error) error {
	at := loaders.Position{File: name, Line: 1}
	lines := bufio.NewScanner(r)
	for lines.Buffer(nil, maxLineBytes); lines.Scan(); at.Line++ {
		line := strings.Trim(lines.Text(), " \r\ufeff")
		if !utf8.ValidString(line) {
			return &loaders.Error{At: at, Err: errors.New("the text is not UTF-8")}
		}
		if strings.TrimSpace(line) == "" {
			continue
		}
		if err := visit(line); err != nil {
			return &loaders.Error{At: at, Err: err}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return &loaders.Error{At: at, Err: errors.New("the line is longer than 1 MiB")}
	}
	return lines.Err()
}
