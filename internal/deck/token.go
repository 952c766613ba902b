package deck

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"terraform.local/nubes/internal/secret"
)

type tokenSource struct {
	file    string
	secrets *secret.Redactor
	value   atomic.Pointer[string]
}

func newTokenSource(token, file string, secrets *secret.Redactor) (*tokenSource, error) {
	source := &tokenSource{secrets: secrets}
	switch {
	case strings.TrimSpace(token) != "":
		if err := source.set(token); err != nil {
			return nil, &SettingError{"api_token", err}
		}
	case file != "":
		source.file = file
		if err := source.reload(); err != nil {
			return nil, &SettingError{"api_token_file", err}
		}
	default:
		return nil, &SettingError{"api_token", errors.New("no API token is set; issue a technical token in the web console and give it as " +
			"NUBES_API_TOKEN (api_token in the provider block), or name its file in NUBES_API_TOKEN_FILE (api_token_file)")}
	}
	return source, nil
}

func (s *tokenSource) current() string { return *s.value.Load() }

func (s *tokenSource) set(text string) error {
	token := strings.TrimSpace(text)
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("the API token must be one word of ASCII characters; copy it again, without \"Bearer\" or line breaks")
	}
	s.secrets.Add(token)
	s.value.Store(&token)
	return nil
}

// reload reads the token's file again, if there is one. On failure the old token stays.
func (s *tokenSource) reload() error {
	if s.file == "" {
		return nil
	}
	content, err := os.ReadFile(s.file)
	// The error would repeat the name, and every JWT starts so.
	if err != nil && strings.Contains(s.file, "eyJ") {
		return errors.New("cannot read the token file, whose name looks like a token; the token itself belongs in NUBES_API_TOKEN (api_token)")
	}
	if err != nil {
		return fmt.Errorf("cannot read the token file: %w", err)
	}
	if err := s.set(withoutBOM(content)); err != nil {
		return fmt.Errorf("%s: %w", s.file, err)
	}
	return nil
}

// claims is what a JWT says of itself. Nothing is verified: the claims only explain a refusal and tell accounts apart.
type claims struct{ Exp, Iss, Sub text }

// claimsOf returns no claims for a token that is no JWT.
func claimsOf(token string) claims {
	var stated claims
	if parts := strings.Split(token, "."); len(parts) == 3 {
		if payload, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "=")); err == nil {
			_ = json.Unmarshal(payload, &stated) // any other payload states nothing
		}
	}
	return stated
}

// TokenExpiry is the time at which the token says it expires, if it says so.
func (c *Client) TokenExpiry() (time.Time, bool) {
	seconds := claimsOf(c.token.current()).Exp.number()
	if seconds == 0 {
		return time.Time{}, false
	}
	return time.Unix(int64(seconds), 0).UTC(), true
}

// Account identifies whom the token stands for, by a short digest that is safe to store and to show.
// It is stable if it outlives the token: it then comes from the token's issuer and subject, and otherwise from the
// token itself. Equal ids mean one account, but two users of one account may have different ids.
func (c *Client) Account() (id string, stable bool) {
	source := c.token.current()
	stated := claimsOf(source)
	stable = stated.Sub != ""
	if stable {
		source = string(stated.Iss + "\x00" + stated.Sub)
	}
	digest := sha256.Sum256([]byte("nubes account\x00" + source))
	return hex.EncodeToString(digest[:8]), stable
}
