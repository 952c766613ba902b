package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"terraform.local/nubes/internal/scan/recipe"
)

const maxRedirects = 10

var (
	errElsewhere = errors.New("the server points to another host, to which the recipe's headers are not sent")
	nextLink     = regexp.MustCompile(`(?i)<([^>]*)>[^<]*;\s*rel\s*=\s*(?:next\b|"(?:[^"]*\s)?next[\s"])`)
)

// get gets rows from all pages of a URL. No error quotes a URL, a header or a body, since any may hold a secret.
func (s *findSource) get(ctx context.Context, fill *filler) ([]row, error) {
	page, err := url.Parse(fill.escaped(s.find.Get, escapeInURL))
	header := http.Header{"Accept": {"application/json, */*"}}
	for name, template := range s.find.Headers {
		header.Set(name, fill.text(template))
	}
	if fill.err != nil {
		return nil, fill.err
	}
	if err != nil || page.Host == "" || page.Scheme != "http" && page.Scheme != "https" {
		return nil, errors.New("once filled in, it is not a URL that begins with https:// or http://")
	}

	var all []row
	var previous string
	for seen := map[string]bool{}; page != nil && len(all) <= s.Limit; {
		if seen[page.String()] || len(seen) > s.Limit {
			return all, errEndless
		}
		seen[page.String()] = true
		body, links, err := s.fetch(ctx, page, header)
		if err != nil {
			return all, err
		}
		answer := any(body)
		if s.find.Rows != "" {
			answer = decodeIfJSON(body)
		}
		rows, err := rowsAt(answer, s.find.Rows)
		if err != nil {
			return all, err
		}
		if len(rows) > 0 && body == previous {
			return all, errors.New("two pages in a row are the same; check paging")
		}
		all, previous = append(all, rows...), body
		if page, err = nextPage(s.find.Paging, page, answer, links, len(rows)); err != nil {
			return all, err
		}
	}
	return all, nil
}

// escapeInURL keeps a value one piece of text. Only the user's own settings may bring a scheme, a host or a path.
func escapeInURL(path, before, value string) string {
	switch root := recipe.Root(path); {
	case strings.Contains(before, "?"):
		return url.QueryEscape(value)
	case root == "env" || root == "provider":
		return strings.TrimSuffix(value, "/")
	}
	return url.PathEscape(value)
}

// nextPage returns nil after the last page.
func nextPage(paging recipe.Paging, page *url.URL, answer any, links string, rows int) (*url.URL, error) {
	with := func(param, value string) (*url.URL, error) {
		next, query := *page, page.Query()
		query.Set(param, value)
		next.RawQuery = query.Encode()
		return &next, nil
	}
	counted := func(param string, first, step int) (*url.URL, error) {
		if now, err := strconv.Atoi(page.Query().Get(param)); err == nil {
			first = now
		}
		return with(param, strconv.Itoa(first+step))
	}
	var target string
	switch {
	case paging.Page != "" && rows > 0:
		return counted(paging.Page, 1, 1)
	case paging.Offset != "" && rows > 0:
		return counted(paging.Offset, 0, rows)
	case textIn(answer, paging.Cursor) != "":
		return with(paging.Param, textIn(answer, paging.Cursor))
	case paging.Next != "":
		target = textIn(answer, paging.Next)
	case paging == recipe.Paging{}:
		if link := nextLink.FindStringSubmatch(links); link != nil {
			target = link[1]
		}
	}
	if target == "" {
		return nil, nil
	}
	next, err := page.Parse(target)
	if err != nil {
		return nil, errors.New("the address of the next page is not a URL")
	}
	if !sameOrigin(page, next) {
		return nil, errElsewhere
	}
	return next, nil
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

// client waits and asks again when the server is busy, as long as its Retry-After says.
var client = retryablehttp.Client{
	HTTPClient: &http.Client{CheckRedirect: checkRedirect},
	RetryMax:   4, RetryWaitMin: time.Second, RetryWaitMax: 30 * time.Second, Backoff: retryablehttp.DefaultBackoff,
	CheckRetry: func(_ context.Context, response *http.Response, err error) (bool, error) {
		return err == nil && (response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusServiceUnavailable), nil
	},
	ErrorHandler: retryablehttp.PassthroughErrorHandler,
}

func checkRedirect(request *http.Request, via []*http.Request) error {
	if !sameOrigin(request.URL, via[0].URL) {
		return errElsewhere
	}
	if len(via) >= maxRedirects {
		return fmt.Errorf("the server redirects more than %d times", maxRedirects)
	}
	return nil
}

// fetch returns a page's body and its Link headers.
func (f *Finder) fetch(ctx context.Context, page *url.URL, header http.Header) (body, links string, err error) {
	if err := f.slots.Acquire(ctx, 1); err != nil {
		return "", "", err
	}
	defer f.slots.Release(1)
	ctx, cancel := context.WithTimeoutCause(ctx, f.Timeout, fmt.Errorf("the server gave no answer in %s", f.Timeout))
	defer cancel()
	request := &http.Request{Method: http.MethodGet, URL: page, Header: header}
	response, err := client.Do(&retryablehttp.Request{Request: request.WithContext(ctx)})
	if err != nil {
		// The outer error holds the URL.
		return "", "", cmp.Or(context.Cause(ctx), errors.Unwrap(err), err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return "", "", fmt.Errorf("the server answers %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	if len(content) > maxAnswer {
		return "", "", errTooLarge
	}
	return strings.TrimPrefix(string(content), "\ufeff"), strings.Join(response.Header.Values("Link"), ","), err
}
