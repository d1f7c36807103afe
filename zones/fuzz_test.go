package zones

import (
	"bytes"
	"encoding/json"
	"testing"
)

// The standard library is the second opinion on syntax.
func FuzzSplit(f *testing.F) {
	f.Add([]byte(`{"id":7,"a":[{"b":"x\n","at":{"lat":1,"lon":2}},null],"d":{"$date":{"$numberLong":"5"}},"raw":{"k":[1]}}`), []byte(`{"a":null,"d":{"e":1.5e3}}`))
	f.Add([]byte(`{"p":"$1,234.50","t":"<p>Hi &amp; bye</p>","on":"3/15/24 1:00 PM"}`), []byte(`{"\u0070":true}`))
	schema := &Schema{Fields: map[string]Field{"raw": {Type: Stored}}}
	f.Fuzz(func(t *testing.T, record, patch []byte) {
		splitter := NewSplitter(schema)
		values, err := splitter.Split(record)
		if err != nil {
			return
		}
		if !json.Valid(record) {
			t.Fatalf("%q was accepted", record)
		}
		survey := Survey{}
		for _, v := range values {
			survey.Add(v)
		}
		for name := range survey {
			if field, _ := survey.Infer(name, Field{}); field.validate() != nil {
				t.Fatalf("%q gives the invalid field %+v", record, field)
			}
		}
		if trimmed, err := new(Editor).AppendFields(nil, record, []string{"id", "a.b"}); err != nil || !json.Valid(trimmed) {
			t.Fatalf("%q is trimmed to %q, %v", record, trimmed, err)
		}
		if _, err := splitter.Split(patch); err != nil {
			return
		}
		once, err := new(Editor).AppendPatched(nil, record, patch, "")
		if err != nil || !json.Valid(once) {
			t.Fatalf("%q with %q gives %q, %v", record, patch, once, err)
		}
		if twice, err := new(Editor).AppendPatched(nil, once, patch, ""); err != nil || !bytes.Equal(once, twice) {
			t.Fatalf("%q with %q gives %q, and then %q, %v", record, patch, once, twice, err)
		}
	})
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{"(1.234,50 €)", "-9223372036854775808", "１２%", "Fri Mar 15 12:00:00 +0000 2024", "2024年3月15日", "48.1,11.5", `1"ﾞ`, `l'été 27" C++ น้ำ ｶﾞ <b>x</b>`} {
		f.Add(seed, uint8(0))
	}
	fields := []Field{{Type: Number}, {Type: Number, Decimal: ",", Inferred: true}, {Type: Date}, {Type: Date, Dates: monthFirst}, {Type: Bool}, {Type: Geo}}
	names := []string{"english", "french", "turkish", "arabic", "tamil", "finnish", "russian", "none"}
	f.Fuzz(func(t *testing.T, text string, language uint8) {
		for _, field := range fields {
			key, err := field.AppendKey(nil, Value{Text: []byte(text)})
			if err != nil || (field.Type == Date && (key.time().Year() < 0 || key.time().Year() > 9999)) {
				continue
			}
			if again, err := (Field{Type: field.Type}).AppendKey(nil, Value{Text: []byte(key.String())}); err != nil || !bytes.Equal(key, again) {
				t.Fatalf("the %s %q prints as %s, which reads as another: %v", field.Type, text, key, err)
			}
		}
		text, end := string(PlainText([]byte(text))), 0
		for _, token := range tokensOf(t, names[int(language)%len(names)], text) {
			if token.Start < end || token.End <= token.Start || token.End > len(text) || token.Term == "" {
				t.Fatalf("%q gives the token %+v after byte %d", text, token, end)
			}
			end = token.End
		}
	})
}
