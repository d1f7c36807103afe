package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rs/cors"

	"github.com/zonalsearch/zonal"
)

const minKeyLength = 16

// A role is what a caller may do. Each includes those before it.
type role int

const (
	anyone role = iota
	reader
	writer
)

// A guard decides who may use a route.
type guard struct {
	keys     []key
	hosts    []string
	cors     *cors.Cors // nil unless origins are allowed
	readOnly bool
}

// A key is kept as a digest, so that comparing takes as long for any length.
type key struct {
	digest [sha256.Size]byte
	grants role
}

func newGuard(o Options) (*guard, error) {
	g := &guard{hosts: slices.Clone(o.Hosts), readOnly: o.ReadOnly}
	if err := errors.Join(g.addKey("search", o.SearchKey, reader), g.addKey("admin", o.AdminKey, writer)); err != nil {
		return nil, err
	}
	if o.SearchKey != "" && o.SearchKey == o.AdminKey {
		return nil, errors.New("the search key and the admin key must differ, or every reader could write")
	}
	for _, origin := range o.Origins {
		if u, err := url.Parse(origin); origin != "*" && (err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host) {
			return nil, fmt.Errorf("the origin %q is not * or a scheme and host such as https://shop.example", origin)
		}
	}
	if len(o.Origins) > 0 {
		g.cors = cors.New(cors.Options{
			AllowedOrigins: o.Origins,
			AllowedMethods: []string{"GET", "POST", "PUT", "PATCH", "DELETE"},
			AllowedHeaders: []string{"Authorization", "Content-Type"},
			ExposedHeaders: []string{"Retry-After"},
			MaxAge:         7200,
		})
	}
	return g, nil
}

func (g *guard) addKey(name, secret string, grants role) error {
	if secret == "" {
		return nil
	}
	if len(secret) < minKeyLength || strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("the %s key must be at least %d ASCII characters, without spaces", name, minKeyLength)
	}
	g.keys = append(g.keys, key{sha256.Sum256([]byte(secret)), grants})
	return nil
}

func (g *guard) withCORS(next http.Handler) http.Handler {
	if g.cors == nil {
		return next
	}
	return g.cors.Handler(next)
}

func (g *guard) admit(r *http.Request, needs role) error {
	check := g.checkKey
	if len(g.keys) == 0 {
		check = g.checkSite
	}
	if err := check(r, needs); err != nil {
		return err
	}
	if needs == writer && g.readOnly {
		return zonal.ErrReadOnly
	}
	return nil
}

func (g *guard) checkKey(r *http.Request, needs role) error {
	if needs == anyone {
		return nil
	}
	granted := anyone
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		digest := sha256.Sum256([]byte(strings.TrimSpace(secret)))
		for _, k := range g.keys {
			if subtle.ConstantTimeCompare(digest[:], k.digest[:]) == 1 {
				granted = k.grants
			}
		}
	}
	switch {
	case granted == anyone:
		return refuse(needsKey, `the key is missing or wrong; send it as "Authorization: Bearer KEY"`)
	case granted < needs:
		return refuse(forbidden, "the search key can only read; writing needs the admin key")
	}
	return nil
}

// checkSite stands in for keys. The Host check stops a site that points its own
// name at this machine, and the Origin check one that calls it by its real name.
func (g *guard) checkSite(r *http.Request, needs role) error {
	host := (&url.URL{Host: r.Host}).Hostname()
	isListed := slices.ContainsFunc(g.hosts, func(h string) bool { return strings.EqualFold(h, host) || strings.EqualFold(h, r.Host) })
	if !isListed && (!isLoopbackName(host) || cameOverNetwork(r)) {
		return refuse(forbidden, "without keys this server answers only on localhost, not as %q; set keys, or allow that host", r.Host)
	}
	if needs == anyone || !isFromOtherSite(r) {
		return nil
	}
	if needs == writer {
		return refuse(forbidden, "a page from another origin can write only with the admin key, and this server has no keys")
	}
	if g.cors == nil || !g.cors.OriginAllowed(r) {
		return refuse(forbidden, "pages from this origin are not allowed to call the server")
	}
	return nil
}

func isLoopbackName(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func cameOverNetwork(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return ok && isOnNetwork(local)
}

func isOnNetwork(address net.Addr) bool {
	tcp, ok := address.(*net.TCPAddr)
	return ok && !tcp.IP.IsLoopback()
}

// isFromOtherSite also holds for reads, which [http.CrossOriginProtection] lets pass.
func isFromOtherSite(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	origin := r.Header.Get("Origin")
	_, host, _ := strings.Cut(origin, "://")
	return origin != "" && !strings.EqualFold(host, r.Host)
}
