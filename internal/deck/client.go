// Package deck is the HTTP client of the Deck API: authentication, retries, paging and errors.
// It knows no service, and it never repeats a write that may have taken effect: such a failure
// is reported as Uncertain, and the caller must look before trying again.
package deck

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"terraform.local/nubes/internal/deck/trace"
	"terraform.local/nubes/internal/secret"
)

// Limits on what one client asks and accepts.
const (
	MaxConcurrentRequests = 16
	MaxResponseBytes      = 32 << 20
	MaxPages              = 1000
	connectTimeout        = 15 * time.Second
	maxRedirects          = 5
)

// Client talks to one endpoint as one account. It is safe for concurrent use.
type Client struct {
	// Secrets is applied to every text that the client takes from the platform for people to read.
	Secrets *secret.Redactor

	config Config
	base   *url.URL
	http   *http.Client
	token  *tokenSource
	slots  chan struct{}
	// traceFile is nil unless one is asked for.
	traceFile *trace.File
	// refusedSince is the start of the present spell of 401s, if there is one.
	refusedSince atomic.Pointer[time.Time]
	// undecided holds, by UUID, when an operation was first seen to have ended without a verdict.
	undecided sync.Map
}

// New checks the configuration and returns a client. It makes no request.
func New(config Config) (*Client, error) {
	config = config.withDefaults()
	base, err := parseEndpoint(config.Endpoint, config.Insecure)
	if err != nil {
		return nil, err
	}
	for setting, header := range map[string]string{"user_agent": config.UserAgent, "referer": config.Referer} {
		if strings.ContainsFunc(header, unicode.IsControl) {
			return nil, &SettingError{setting, fmt.Errorf("%s (NUBES_%s) must be one line of text", setting, strings.ToUpper(setting))}
		}
	}
	secrets := &secret.Redactor{}
	token, err := newTokenSource(config.Token, config.TokenFile, secrets)
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(config)
	if err != nil {
		return nil, err
	}
	var traceFile *trace.File
	if config.TraceFile != "" {
		if traceFile, err = trace.Open(config.TraceFile, secrets); err != nil {
			return nil, fmt.Errorf("%s: %w", TraceFileVariable, err)
		}
	}
	return &Client{
		Secrets:   secrets,
		config:    config,
		base:      base,
		http:      &http.Client{Transport: transport, CheckRedirect: stayOnOrigin},
		token:     token,
		traceFile: traceFile,
		slots:     make(chan struct{}, MaxConcurrentRequests),
	}, nil
}

// Endpoint is the base URL, without a trailing slash.
func (c *Client) Endpoint() string { return c.base.String() }

func parseEndpoint(endpoint string, insecure bool) (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(endpoint), "/"))
	switch {
	case err != nil, base.Hostname() == "", base.Scheme != "https" && base.Scheme != "http":
		return nil, &SettingError{"api_endpoint", errors.New("the endpoint is not an http or https URL; it should look like " + DefaultEndpoint)}
	case base.User != nil, base.RawQuery != "", base.ForceQuery, base.Fragment != "":
		return nil, &SettingError{"api_endpoint", errors.New("the endpoint must hold no user, query or fragment; it should look like " + DefaultEndpoint)}
	case base.Scheme == "http" && !insecure && !isLoopback(base.Hostname()):
		return nil, &SettingError{"api_endpoint", fmt.Errorf(
			"plain HTTP would show the token to the network on the way to %s; use https, or set insecure (NUBES_INSECURE=true) to accept that", base.Host)}
	}
	// Only "localhost" in lower case is kept away from a proxy.
	base.Host = strings.ToLower(base.Host)
	return base, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func newTransport(config Config) (http.RoundTripper, error) {
	if config.Transport != nil {
		return config.Transport, nil
	}
	security := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: config.Insecure}
	if config.CAFile != "" {
		pem, err := os.ReadFile(config.CAFile)
		if err != nil {
			return nil, &SettingError{"ca_file", fmt.Errorf("cannot read the CA file: %w", err)}
		}
		security.RootCAs = x509.NewCertPool()
		if !security.RootCAs.AppendCertsFromPEM([]byte(withoutBOM(pem))) {
			return nil, &SettingError{"ca_file", fmt.Errorf("%s holds no certificate; save it in PEM form", config.CAFile)}
		}
	}
	// The filter in front of the gateway is known to pass HTTP/1.1 only.
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSClientConfig:     security,
		Protocols:           &protocols,
		MaxIdleConnsPerHost: MaxConcurrentRequests,
		IdleConnTimeout:     30 * time.Second,
		TLSHandshakeTimeout: connectTimeout,
	}, nil
}

// stayOnOrigin follows a redirect only for a read, and only where the token is meant to go.
func stayOnOrigin(next *http.Request, via []*http.Request) error {
	first := via[0]
	if first.Method != http.MethodGet || len(via) > maxRedirects || next.URL.Scheme != first.URL.Scheme || !strings.EqualFold(next.URL.Host, first.URL.Host) {
		return http.ErrUseLastResponse
	}
	return nil
}
