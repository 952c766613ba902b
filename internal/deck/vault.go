package deck

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
)

var (
	webPage = regexp.MustCompile(`(?i)^\s*<(!doctype|html)`)
	// A secret may be plain text, but none begins like a JSON object without being one.
	objectStart = regexp.MustCompile(`^\s*\{\s*("|$)`)
)

// Secret reads one field of an instance's vault.
func (c *Client) Secret(ctx context.Context, uid, field string) (string, error) {
	path := "/instances/" + url.PathEscape(uid) + "/vault/" + url.PathEscape(field)
	reply, err := c.do(ctx, http.MethodGet, path, nil, nil, func(body []byte) error {
		if len(body) == 0 || webPage.Match(body) || objectStart.Match(body) && !json.Valid(body) {
			return errors.New("the answer is not a whole secret")
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return unwrapSecret(reply.body, field), nil
}

// unwrapSecret opens each envelope that the platform may use. What is in none of them is the secret itself.
func unwrapSecret(body []byte, field string) string {
	var envelope map[string]json.RawMessage
	if json.Unmarshal(body, &envelope) != nil {
		return string(textOf(body))
	}
	if listsUsers(body) {
		return string(body)
	}
	for _, key := range []string{"value", "secret", "password", "token", field} {
		if inner, ok := envelope[key]; ok {
			return string(textOf(inner))
		}
	}
	for _, key := range []string{"data", "record"} {
		if inner, ok := envelope[key]; ok {
			return unwrapSecret(inner, field)
		}
	}
	for _, inner := range envelope {
		var secret string
		if len(envelope) == 1 && json.Unmarshal(inner, &secret) == nil {
			return secret
		}
	}
	return string(body)
}

// listsUsers tells several users' passwords from an envelope, although a user may be called data or token.
func listsUsers(body []byte) bool {
	var users map[string]struct{ Password text }
	if json.Unmarshal(body, &users) != nil {
		return false
	}
	for _, user := range users {
		if user.Password == "" {
			return false
		}
	}
	return len(users) > 1
}
