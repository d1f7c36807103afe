package zones

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRecordsSplitIntoDottedValues(t *testing.T) {
	schema := &Schema{Fields: map[string]Field{"raw": {Type: Stored}}}
	for record, want := range map[string][]string{
		`{"a": "x\ny", "b": 1.50, "c": true, "d": null, "e": " ", "f": [], "g": {}}`:             {"a=x\ny", "b=1.50", "c=true"},
		`{"a": {"b": [1, [2]]}, "a.b": 3}`:                                                       {"a.b=1", "a.b=2", "a=", "a.b=3"},
		`{"v": [{"s": "M"}, {"s": "L"}]}`:                                                        {"v.s=M in 1", "v= in 1", "v.s=L in 2", "v= in 2"},
		`{"at": {"Lat": 1.5, "lng": "2"}}`:                                                       {"at.Lat=1.5", "at.lng=2", "at=1.5,2"},
		`{"raw": {"any": ["thing"]}, "s": "\ud800!"}`:                                            {"s=\ufffd!"},
		`{"_id": {"$oid": "ab"}, "n": [{"$numberLong": "5"}], "p": {"$numberDecimal": "1.250"}}`: {"_id=ab", "n=5", "p=1.250"},
		`{"a": {"$date": {"$numberLong": "86400000"}}, "b": {"$date": "2020-01-01T00:00:00Z"}}`:  {"a=1970-01-02T00:00:00Z", "b=2020-01-01T00:00:00Z"},
	} {
		values, err := NewSplitter(schema).Split([]byte(record))
		if err != nil {
			t.Errorf("%s: %v", record, err)
		}
		var got []string
		for _, v := range values {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s=%s in %d", v.Path.Name, v.Text, v.Object), " in 0"))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", record, diff)
		}
	}
}

func manyMembers(n int, value string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, `,"k%d":%s`, i, value)
	}
	return "{" + text.String()[1:] + "}"
}

func TestBadRecordsAreRefusedWithTheirCause(t *testing.T) {
	for record, want := range map[string]string{
		``:                  "ends too early",
		`{"a": `:            "ends too early",
		`[1]`:               "must be a JSON object",
		`{"a": 1} x`:        "text after the record",
		"{}\u00a0":          "text after the record",
		`{"a": 01}`:         "invalid JSON",
		`{"a": 1, "a": 2}`:  "duplicate",
		"{\"a\": \"\xe9\"}": "UTF-8",
		`{"a\u0000": 1}`:    "no NUL",
		`{"` + strings.Repeat("n", 1025) + `": 1}`:                                    "at most 1024 bytes",
		`{"a":` + strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth) + `}`: "64 levels",
		`{"a": [` + strings.Repeat("{},", MaxObjects) + `{}]}`:                        "65535 objects",
		`{"a": [` + strings.Repeat("1,", MaxValues) + `1]}`:                           "250000 values",
		manyMembers(MaxFields+1, "1"):                                                 "20000 fields",
	} {
		if _, err := NewSplitter(new(Schema)).Split([]byte(record)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", record, err, want)
		}
	}
}

func TestTheIDIsFoundByName(t *testing.T) {
	for _, c := range [][3]string{
		{`{"_id": "b", "ID": 7}`, "", "7"},
		{`{"_id": {"$oid": "b"}}`, "", "b"},
		{`{"Id": "a", "id": "b"}`, "", "b"},
		{`{"id": 1, "item": {"SKU": "x"}}`, "item.sku", "x"},
		{`{"id": null}`, "", ""},
		{`{"id": [1, 2]}`, "", `field "id": a record has one id, not several`},
		{`{"id": {"a": 1}}`, "", `field "id": an id is a string or a number`},
	} {
		values, err := NewSplitter(new(Schema)).Split([]byte(c[0]))
		if err != nil {
			t.Fatal(err)
		}
		id, err := FindID(values, c[1])
		got := string(id.Text)
		if err != nil {
			got = err.Error()
		}
		if got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestAPatchKeepsWhatItDoesNotChange(t *testing.T) {
	for _, c := range [][3]string{
		{`{"z":1.50,"a":"\u00e9"}`, `{"b":2}`, `{"z":1.50,"a":"\u00e9","b":2}`},
		{`{"a":1,"b":2,"c":3}`, `{"a":null,"c":4,"d":null}`, `{"b":2,"c":4}`},
		{`{"a":{"b":1,"c":2}}`, `{"a":{"b":null,"d":{"e":null}}}`, `{"a":{"c":2,"d":{}}}`},
		{`{"a":[1,2],"b":3}`, `{"a":[null],"b":{"c":1}}`, `{"a":[null],"b":{"c":1}}`},
		{`{"é":1}`, `{"\u00e9":2}`, `{"é":2}`},
		{`{"id":7}`, `{"id":"7","a":{"id":1}}`, `{"id":7,"a":{"id":1}}`},
		{manyMembers(40, "1"), manyMembers(50, "2"), manyMembers(50, "2")},
		{manyMembers(40, "1"), manyMembers(39, "null"), `{"k39":1}`},
	} {
		got, err := new(Editor).AppendPatched(nil, []byte(c[0]), []byte(c[1]), "id")
		if err != nil || string(got) != c[2] {
			t.Errorf("%s with %s: got %s, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func TestARecordIsTrimmedToSomeFields(t *testing.T) {
	record := `{"a":1,"ab":2,"v":[{"s":"M","n":1},3],"o":{"p":{"q":1},"r":2}}`
	got, err := new(Editor).AppendFields(nil, []byte(record), []string{"a", "v.s", "o.p", "missing"})
	if want := `{"a":1,"v":[{"s":"M"}],"o":{"p":{"q":1}}}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestMistakesInASchemaAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		``:                                      "empty",
		`{} {}`:                                 "text follows",
		`{"price": {}}`:                         `unknown field "price"`,
		`{"language": "elvish"}`:                "elvish",
		`{"blend": 2}`:                          "between 0 and 1",
		`{"fields": {"a": "text"}}`:             "a schema looks like",
		`{"fields": {"a": {"type": "string"}}}`: `field "a": unknown type "string"`,
		`{"fields": {"a": {"wieght": 1}}}`:      "wieght",
		`{"fields": {"a": {"weight": -1}}}`:     "0 or more",
		`{"fields": {"a": {"type": "number", "weight": 1}}}`: "takes no weight",
		`{"fields": {"a": {"dates": "ymd"}}}`:                `"dmy" or "mdy"`,
	} {
		if _, err := ReadSchema(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	if s, err := ReadSchema(strings.NewReader("\ufeff{\"id\": \"sku\"}\r\n")); err != nil || s.ID != "sku" {
		t.Errorf("with a byte-order mark: got %v, %v", s, err)
	}
}
