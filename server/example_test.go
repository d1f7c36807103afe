package server_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/zonalsearch/zonal"
	"github.com/zonalsearch/zonal/server"
)

func Example() {
	ix := zonal.InMemory()
	if err := ix.Put(context.Background(), `{"id": "7", "title": "Red shoes"}`); err != nil {
		log.Fatal(err)
	}

	handler, err := server.New(ix, server.Options{ReadOnly: true, Hosts: []string{"shop.example"}})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/catalog/", http.StripPrefix("/catalog", handler))

	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest("GET", "http://shop.example/catalog/records/7", nil))
	fmt.Print(response.Body)
	// Output: {"id":"7","record":{"id":"7","title":"Red shoes"}}
}
