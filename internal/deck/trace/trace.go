// Package trace writes and reads files of the client's exchanges that are safe to attach to a public bug report.
//
// A file has one JSON line for each attempt. Nothing that a user chose gets into it: a body is reduced to its shape,
// and a key or a value is kept only where the platform is known to own it.
package trace

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terraform.local/nubes/internal/secret"
	"terraform.local/nubes/internal/version"
)

// Format is the version of the lines that this program writes.
const Format = 1

// Exchange is one line of a trace.
type Exchange struct {
	Format  int       `json:"nubes_trace"`
	Version string    `json:"version"`
	Time    time.Time `json:"time"`
	Method  string    `json:"method"`
	// Path has {uid} in place of a UUID. Object tells those of one run of the program apart.
	Path   string            `json:"path"`
	Object string            `json:"object,omitempty"`
	Query  map[string]string `json:"query,omitempty"`
	Sent   Shape             `json:"sent,omitempty"`
	// Status is 0 if no answer came. Lost says that none came, or that its body did not come whole.
	Status     int   `json:"status"`
	Lost       bool  `json:"lost,omitempty"`
	Millis     int64 `json:"ms"`
	RetryAfter bool  `json:"retry_after,omitempty"`
	// Location is the form of that header's last segment, and Made its Object.
	Location string `json:"location,omitempty"`
	Made     string `json:"made,omitempty"`
	Body     Shape  `json:"body,omitempty"`
	// Rows is the number of results in a collection.
	Rows int `json:"rows,omitempty"`
	// Phrases are those of the platform's known ones that the body of a refusal holds.
	Phrases []string `json:"phrases,omitempty"`
}

// Attempt is an exchange as it happened, secrets and all.
type Attempt struct {
	Method, Path string
	Query        url.Values
	Sent, Body   []byte
	Started      time.Time
	Took         time.Duration
	Status       int
	Lost         bool
	Header       http.Header
}

// File appends to a trace. Several programs may append to one at once.
type File struct {
	name    string
	secrets *secret.Redactor
	mu      sync.Mutex
}

// Open checks that a trace can be appended to the file, and makes it if need be.
func Open(name string, secrets *secret.Redactor) (*File, error) {
	file := &File{name: name, secrets: secrets}
	if err := file.write(nil); err != nil {
		return nil, fmt.Errorf("cannot write the trace: %w", err)
	}
	return file, nil
}

// Append adds the safe part of an attempt.
func (f *File) Append(attempt Attempt) error {
	line, err := json.Marshal(f.exchange(attempt))
	if err != nil {
		return err
	}
	return f.write(append(line, '\n'))
}

// write opens the file each time, since a client is never closed. One write of a whole line keeps programs apart.
func (f *File) write(line []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	file, err := os.OpenFile(f.name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(line)
	return errors.Join(err, file.Close())
}

var (
	plainQuery = []string{"page", "pageSize", "serviceId", "svcId", "fields", "isDeleted", "isAuxiliary"}
	phrases    = []string{"not unique", "concurrent operation", "already exists", "missing dependency", "orchestrator", "having state", "doesn't exist"}
)

func (f *File) exchange(a Attempt) Exchange {
	e := Exchange{
		Format: Format, Version: version.Number, Time: a.Started.UTC().Truncate(time.Millisecond), Method: a.Method,
		Query: map[string]string{}, Status: a.Status, Lost: a.Lost, Millis: a.Took.Milliseconds(), RetryAfter: a.Header.Get("Retry-After") != "",
	}
	e.Path, e.Object = route(a.Path)
	for key := range a.Query {
		e.Query[key] = "…"
		if slices.Contains(plainQuery, key) {
			e.Query[key] = a.Query.Get(key)
		}
	}
	if location := strings.TrimRight(a.Header.Get("Location"), "/"); location != "" {
		last := location[strings.LastIndexByte(location, '/')+1:]
		e.Location, e.Made = formOf(last), alias(last)
	}
	e.Sent = shapeOf(a.Sent, platform, f.secrets)
	switch {
	case a.Status >= http.StatusMultipleChoices:
		e.Body = shapeOf(a.Body, foreign, f.secrets)
		words := strings.ToLower(string(a.Body))
		e.Phrases = slices.DeleteFunc(slices.Clone(phrases), func(phrase string) bool { return !strings.Contains(words, phrase) })
	case strings.Contains(e.Path, "/vault/"):
		e.Body = shapeOf(a.Body, vault, f.secrets)
	default:
		e.Body = shapeOf(a.Body, platform, f.secrets)
		var collection struct{ Results []json.RawMessage }
		_ = json.Unmarshal(a.Body, &collection) // any other body has no rows
		e.Rows = len(collection.Results)
	}
	return e
}

// route replaces what a path holds of the user's: the second segment, where a name may stand for a UUID, and a vault's field.
func route(path string) (safe, object string) {
	segments := strings.Split(path, "/")
	if len(segments) > 2 && (segments[1] == "instances" || segments[1] == "instanceOperations" && segments[2] != "default") {
		segments[2], object = "{uid}", alias(segments[2])
	}
	if len(segments) > 4 && segments[3] == "vault" && !vocabulary()[strings.ToLower(segments[4])] {
		segments[4] = "{name}"
	}
	return strings.Join(segments, "/"), object
}

// salt never leaves the process, so that nobody can test a guess against an alias.
var salt = sync.OnceValue(rand.Text)

func alias(uid string) string {
	digest := sha256.Sum256([]byte(salt() + strings.ToLower(uid)))
	return hex.EncodeToString(digest[:4])
}

// Route is the method and the path, with {id} for a number and {name} for any vault field.
func (e Exchange) Route() string {
	segments := strings.Split(e.Path, "/")
	for i, segment := range segments {
		if _, err := strconv.Atoi(segment); err == nil {
			segments[i] = "{id}"
		} else if i > 0 && segments[i-1] == "vault" {
			segments[i] = "{name}"
		}
	}
	return e.Method + " " + strings.Join(segments, "/")
}

const longestLine = 16 << 20

// Read calls visit for each exchange of a trace, and counts the lines that it had to skip, as one cut short by a kill.
func Read(source io.Reader, visit func(Exchange)) (skipped int, err error) {
	lines := bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	lines.Buffer(nil, longestLine)
	read := 0
	for lines.Scan() {
		var e Exchange
		err := json.Unmarshal(lines.Bytes(), &e)
		switch {
		case len(bytes.TrimSpace(lines.Bytes())) == 0:
		case e.Format > Format:
			return skipped, fmt.Errorf("the trace has format %d, which is newer than this program reads (%d); upgrade nubes", e.Format, Format)
		case err != nil || e.Format == 0:
			skipped++
		default:
			read++
			visit(e)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return skipped, fmt.Errorf("this is no trace: a line is longer than %d MiB", longestLine>>20)
	case err != nil:
		return skipped, err
	case read == 0:
		return skipped, errors.New("the file holds no exchange; name the one that NUBES_TRACE_FILE named during the run")
	}
	return skipped, nil
}
