package deck

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"time"

	"terraform.local/nubes/internal/textfile"
)

// DefaultEndpoint is the production cloud.
const DefaultEndpoint = "https://lk-api-gateway.ngcloud.ru/api/v1/svc"

// DefaultUserAgent is the one value that the gateway's filter is known to accept.
const DefaultUserAgent = "Mozilla/5.0"

// TraceFileVariable names the file to which every exchange is appended.
const TraceFileVariable = "NUBES_TRACE_FILE"

// Config says where and how to connect. Only a token is mandatory.
type Config struct {
	Endpoint string
	// Token wins over TokenFile, which is read again whenever the gateway answers 401.
	Token     string
	TokenFile string
	// CAFile replaces the system's certificate authorities.
	CAFile string
	// Insecure turns off certificate checks and allows plain HTTP to any host.
	Insecure  bool
	UserAgent string
	Referer   string
	// TraceFile, if set, gets the shape of every exchange: see package trace.
	TraceFile string

	// UnauthorizedWait is how long 401s to a token that has not expired may last, since they are known to pass. Zero is 15 s.
	UnauthorizedWait time.Duration
	// Backoff gives the pause after a number of failed attempts.
	Backoff func(failures int) time.Duration
	// Transport, if set, carries the requests in place of the network.
	Transport http.RoundTripper
	// Trace is told of every answer, with status 0 for none. It is never given a body or a header.
	Trace func(ctx context.Context, method, path string, status int, took time.Duration)
}

// ConfigFromEnv reads the NUBES_* variables that the provider and the nubes command share.
func ConfigFromEnv() Config {
	return Config{
		Endpoint:  os.Getenv("NUBES_API_ENDPOINT"),
		Token:     os.Getenv("NUBES_API_TOKEN"),
		TokenFile: os.Getenv("NUBES_API_TOKEN_FILE"),
		CAFile:    os.Getenv("NUBES_CA_FILE"),
		Insecure:  os.Getenv("NUBES_INSECURE") == "true",
		UserAgent: os.Getenv("NUBES_USER_AGENT"),
		Referer:   os.Getenv("NUBES_REFERER"),
		TraceFile: os.Getenv(TraceFileVariable),
	}
}

func (c Config) withDefaults() Config {
	c.Endpoint = cmp.Or(c.Endpoint, DefaultEndpoint)
	c.UserAgent, c.Referer = cmp.Or(strings.TrimSpace(c.UserAgent), DefaultUserAgent), strings.TrimSpace(c.Referer)
	c.UnauthorizedWait = cmp.Or(c.UnauthorizedWait, 15*time.Second)
	if c.Backoff == nil {
		c.Backoff = jitteredBackoff
	}
	if c.Trace == nil {
		c.Trace = func(context.Context, string, string, int, time.Duration) {}
	}
	return c
}

// jitteredBackoff doubles from 0.1 s to 4 s, less up to half so that parallel callers drift apart.
func jitteredBackoff(failures int) time.Duration {
	full := min(50*time.Millisecond<<min(failures, 7), 4*time.Second)
	return full - rand.N(full/2)
}

// SettingError is a fault in one setting, named as in the provider block.
type SettingError struct {
	Setting string
	Err     error
}

func (e *SettingError) Error() string { return e.Err.Error() }
func (e *SettingError) Unwrap() error { return e.Err }

func withoutBOM(file []byte) string {
	text := textfile.Decode(file)
	return string(text)
}
