package query

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// String writes the query in the syntax that [Parse] reads.
func (q Query) String() string {
	if err := q.checkSize(); err != nil {
		return "(" + err.Error() // unbalanced, so that it never parses
	}
	if q.IsZero() {
		return ""
	}
	return q.syntax()
}

// MarshalText writes the query syntax. It fails for a query that could not be read back.
func (q Query) MarshalText() ([]byte, error) {
	if err := q.checkSize(); err != nil {
		return nil, err
	}
	text := q.String()
	_, err := Parse(text)
	return []byte(text), err
}

// UnmarshalText reads the query syntax.
func (q *Query) UnmarshalText(text []byte) (err error) {
	*q, err = Parse(string(text))
	return err
}

// These hold in any field.
const (
	alwaysTrue  = "(* OR NOT *)"
	alwaysFalse = "(* AND NOT *)"
)

func (q Query) syntax() string {
	if q.Boost == 0 {
		return q.unboosted()
	}
	if isMarked(&q) && len(q.Children) == 1 { // brackets would hide the mark from its neighbours
		q.Children = []Query{Boost(q.Children[0], q.Boost)}
		return q.unboosted()
	}
	boost := "^" + strconv.FormatFloat(q.Boost, 'g', -1, 64)
	if q.Op >= OpField {
		return "(" + q.unboosted() + ")" + boost
	}
	return q.unboosted() + boost
}

func (q Query) unboosted() string {
	switch q.Op {
	case opEmpty:
		return alwaysTrue
	case OpAll:
		return "*"
	case OpWord:
		return escape(q.Text)
	case OpPhrase:
		if q.Distance == 0 {
			return quote(q.Text)
		}
		return fmt.Sprintf("%s~%d", quote(q.Text), q.Distance)
	case OpPrefix:
		return escape(q.Text) + pick(q.Text == "", "", "*")
	case OpFuzzy:
		return fmt.Sprintf("%s~%d", escape(q.Text), q.Distance)
	case OpEqual:
		return q.equalities()
	case OpRange:
		return q.bounds()
	case OpNear:
		return fmt.Sprintf("near(%v, %v, %sm)", q.Point.Lat, q.Point.Lon, valueText(q.Metres))
	case OpField:
		first, _ := utf8.DecodeRuneInString(q.Text)
		isBare := escape(q.Text) == q.Text && !unicode.IsDigit(first) // 10:30 can be a time of day
		return pick(isBare, q.Text, quote(q.Text)) + ":" + q.joined(" ", OpNear)
	case OpNot:
		return pick(q.Text == "-", "-", "NOT ") + q.joined(" ", OpField)
	case OpRequired:
		return "+" + q.joined(" ", OpField)
	case OpAnd:
		return q.joined(" AND ", OpField)
	case OpOr:
		return q.joined(" OR ", OpAnd)
	case OpSequence:
		return q.joined(" ", OpOr)
	}
	return "()" // which does not parse
}

// joined writes the children, in brackets those whose Op comes after loosest.
func (q Query) joined(separator string, loosest Op) string {
	if len(q.Children) == 0 {
		return pick(q.Op == OpAnd, alwaysTrue, alwaysFalse)
	}
	parts := make([]string, len(q.Children))
	for i, child := range q.Children {
		// Without brackets, the only child of an AND or OR could pass for a plain word.
		isLoose := child.Op > loosest || (child.Op >= OpAnd && len(child.Children) == 1)
		needsBrackets := isLoose && child.Boost == 0
		if isMarked(&child) {
			needsBrackets = q.Op == OpField
		}
		if parts[i] = child.syntax(); needsBrackets {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, separator)
}

func (q Query) equalities() string {
	var parts []string
	for _, value := range q.Values {
		if value != "" {
			parts = append(parts, "="+literal(value))
		}
	}
	switch len(parts) {
	case 0:
		return alwaysFalse
	case 1:
		return parts[0]
	}
	return "(" + strings.Join(parts, " OR ") + ")"
}

func (q Query) bounds() string {
	switch least, most := literal(q.Min.Value), literal(q.Max.Value); {
	case least == "" && most != "":
		return pick(q.Max.Excluded, "<", "<=") + most
	case least != "" && most == "":
		return pick(q.Min.Excluded, ">", ">=") + least
	default:
		return pick(q.Min.Excluded, "{", "[") + cmp.Or(least, "*") + " TO " + cmp.Or(most, "*") + pick(q.Max.Excluded, "}", "]")
	}
}

// literal quotes a whole value unless it is as simple as a word, number or date.
func literal(value string) string {
	needsQuotes := strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("+-.:_", r)
	})
	return pick(needsQuotes, quote(value), value)
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

var quoteEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func quote(text string) string { return `"` + quoteEscapes.Replace(text) + `"` }

func escape(word string) string {
	if word == "" {
		return quote(word)
	}
	var escaped strings.Builder
	isOperator := word == "AND" || word == "OR" || word == "NOT" || word == "&&" || word == "||"
	for i, r := range word {
		startsSyntax := i == 0 && (isOperator || strings.ContainsRune("+-<>=[{", r))
		if startsSyntax || unicode.IsSpace(r) || strings.ContainsRune(`\()"^~*:`, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
