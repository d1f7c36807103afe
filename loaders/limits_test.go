package loaders_test

import (
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/zonalsearch/zonal/loaders"
)

const tooLarge = "stop: the record is larger than the limit of 16 MiB…"

func TestAnEndlessRecordIsRefusedSoonAfterTheLimit(t *testing.T) {
	words := strings.Repeat("word ", 100)
	for _, c := range []struct {
		name, start, repeat, want string
		opts                      loaders.Options
	}{
		{name: "line", start: `{"a":"`, repeat: words, want: "1 " + tooLarge},
		{name: "item", start: "[\n{\"a\":\"", repeat: words, want: "2 " + tooLarge},
		{name: "variants", start: `{"id":1,"variants":[`, repeat: `{"a":"` + words + `"},`, want: "1 " + tooLarge},
		{name: "nesting", start: `[{"a":`, repeat: "[", want: "1 stop: invalid JSON: exceeded max depth"},
		{name: "quoted cell", start: "a,b\n1,\"", repeat: words + "\n", want: "2 " + tooLarge},
		{name: "columns", start: "a,b\n", repeat: ",", want: "2 stop: the row has more than the limit of 65536 columns"},
		{name: "group", start: "Handle,Variant SKU\n", repeat: "a," + words + "\n", opts: byHandle, want: "2 " + tooLarge},
	} {
		t.Run(c.name, func(t *testing.T) {
			rest := repeating(c.repeat)
			check(t, loaders.Read(io.MultiReader(strings.NewReader(c.start), rest), c.opts), c.want)
			if rest.read > loaders.MaxRecordBytes*5/4 {
				t.Errorf("read %d bytes", rest.read)
			}
		})
	}
}

func TestABombIsRefusedSoonAfterTheLimit(t *testing.T) {
	for _, compress := range []func(testing.TB, string) string{gzipped, zstded} {
		bomb := io.MultiReader(strings.NewReader(compress(t, `{"a":"`)), repeating(compress(t, strings.Repeat("x", 1<<20))))
		check(t, loaders.Read(bomb, loaders.Options{}), "1 "+tooLarge)
	}
}

func TestARecordAtTheLimitIsRead(t *testing.T) {
	record := `{"a":"` + strings.Repeat("x", loaders.MaxRecordBytes-len(`{"a":""}`)) + `"}`
	check(t, loaders.Read(strings.NewReader(record+"\r\n{ "+record[1:]), loaders.Options{}), "1 "+record, "2 "+tooLarge)
	check(t, loaders.Read(strings.NewReader("["+record+",{ "+record[1:]+"]"), loaders.Options{}), "1 "+record, "1 "+tooLarge)
}

func TestOneLongLineOfRecordsStreamsInBoundedMemory(t *testing.T) {
	item := `{"a":"` + strings.Repeat("x", 1000) + `"},`
	for _, start := range []string{"[", `{"total":1,"data":{"items":[`} {
		records := 0
		for _, err := range loaders.Read(io.MultiReader(strings.NewReader(start), repeating(item)), loaders.Options{}) {
			if err != nil {
				t.Fatal(err)
			}
			if records++; records < 40_000 {
				continue
			}
			var m runtime.MemStats
			runtime.GC()
			if runtime.ReadMemStats(&m); m.HeapAlloc > 8<<20 {
				t.Errorf("%s holds %d bytes after %d records", start, m.HeapAlloc, records)
			}
			break
		}
	}
}

func TestALargeArrayBesideTheRecords(t *testing.T) {
	large := `{"products":[` + strings.Repeat(`{"a":"`+strings.Repeat("x", 1<<20)+`"},`, 17) + `{}],"brands":[{"b":1}]}`
	check(t, loaders.Read(strings.NewReader(large), loaders.Options{Array: "brands"}), `1 {"b":1}`)

	var last error
	for _, last = range loaders.Read(strings.NewReader(large), loaders.Options{}) {
		continue
	}
	if last == nil || !strings.Contains(last.Error(), `several arrays of objects ("products", "brands")`) {
		t.Errorf("without a name for the array, the stream ended with %v", last)
	}
}
