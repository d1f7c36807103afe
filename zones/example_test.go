package zones_test

import (
	"fmt"
	"log"

	"github.com/zonalsearch/zonal/zones"
)

func Example() {
	splitter, survey := zones.NewSplitter(new(zones.Schema)), zones.Survey{}
	values, err := splitter.Split([]byte(`{"title": "Oak desk", "offer": {"price": "$1,249.00", "ends": "31 May 2030"}}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, value := range values {
		survey.Add(value)
	}
	for _, name := range []string{"title", "offer.price", "offer.ends"} {
		field, _ := survey.Infer(name, zones.Field{})
		fmt.Println(name, field.Type)
	}
	// Output:
	// title text
	// offer.price number
	// offer.ends date
}

func ExampleAnalyzer() {
	analyzer, err := zones.NewAnalyzer("english")
	if err != nil {
		log.Fatal(err)
	}
	for _, token := range analyzer.AppendTokens(nil, "Café Tables") {
		fmt.Println(token.Word, token.Term)
	}
	// Output:
	// cafe cafe
	// tables tabl
}
