// Package e2e drives the search page in Chromium, and holds the API's responses
// to its OpenAPI document. It is a module of its own, so that users of Zonal do
// not download what it needs.
package e2e
