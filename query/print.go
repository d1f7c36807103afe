package query

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// String writes the query in the syntax that [Parse] reads.
func (q Query) String() string {
	if q.Boost == 0 {
		return q.unboosted()
	}
	boost := "^" + strconv.FormatFloat(q.Boost, 'g', -1, 64)
	if q.Op >= OpField {
		return "(" + q.unboosted() + ")" + boost
	}
	return q.unboosted() + boost
}

// MarshalText writes the query syntax.
func (q Query) MarshalText() ([]byte, error) { return []byte(q.String()), nil }

// UnmarshalText reads the query syntax.
func (q *Query) UnmarshalText(text []byte) (err error) {
	*q, err = Parse(string(text))
	return err
}

const nothing = "NOT *"

func (q Query) unboosted() string {
	switch q.Op {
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
		if q.Text == "" {
			return quote("")
		}
		return escape(q.Text) + "*"
	case OpFuzzy:
		return fmt.Sprintf("%s~%d", escape(q.Text), q.Distance)
	case OpEqual:
		return q.equalities()
	case OpRange:
		return pick(q.Min.Excluded, "{", "[") + q.Min.text() + " TO " + q.Max.text() + pick(q.Max.Excluded, "}", "]")
	case OpNear:
		return fmt.Sprintf("near(%v, %v, %sm)", q.Point.Lat, q.Point.Lon, valueText(q.Metres))
	case OpField:
		return escape(q.Text) + ":" + q.joined("", OpField-1)
	case OpNot:
		return pick(q.Text == "-", "-", "NOT ") + q.joined("", OpField)
	case OpRequired:
		return "+" + q.joined("", OpField)
	case OpAnd:
		return q.joined(" AND ", OpField)
	case OpOr:
		return q.joined(" OR ", OpAnd)
	case OpSequence:
		return q.joined(" ", OpRequired)
	}
	return ""
}

// joined writes the children, in brackets those whose Op comes after loosest.
func (q Query) joined(separator string, loosest Op) string {
	if len(q.Children) == 0 {
		return pick(q.Op == OpAnd, "*", quote("")) // an empty phrase matches nothing
	}
	parts := make([]string, len(q.Children))
	for i, child := range q.Children {
		isMarked := separator != "" && (child.Op == OpNot || child.Op == OpRequired)
		if parts[i] = child.String(); child.Op > loosest && !isMarked && child.Boost == 0 {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, separator)
}

func (q Query) equalities() string {
	var parts []string
	for _, value := range q.Values {
		if value != "" {
			parts = append(parts, "="+quote(value))
		}
	}
	switch len(parts) {
	case 0:
		return "(* AND " + nothing + ")"
	case 1:
		return parts[0]
	}
	return "(" + strings.Join(parts, " OR ") + ")"
}

func (b Bound) text() string { return pick(b.Value == "", "*", quote(b.Value)) }

func pick(condition bool, yes, no string) string {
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
	for i, r := range word {
		startsSyntax := i == 0 && (strings.ContainsRune("+-<>=[{", r) || word == "AND" || word == "OR" || word == "NOT")
		if startsSyntax || unicode.IsSpace(r) || strings.ContainsRune(`\()"^~*:`, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
