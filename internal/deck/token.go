package deck

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"
)

type tokenSource struct {
	file    string
	secrets *Redactor
	value   atomic.Pointer[string]
}

func newTokenSource(token, file string, secrets *Redactor) (*tokenSource, error) {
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

// expiry reads a JWT's exp claim. Nothing is verified: the time only explains a refusal.
func expiry(token string) (time.Time, bool) {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return time.Time{}, false
	}
	payload, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "="))
	var claims struct{ Exp float64 }
	if err != nil || json.Unmarshal(payload, &claims) != nil || claims.Exp == 0 {
		return time.Time{}, false
	}
	return time.Unix(int64(claims.Exp), 0).UTC(), true
}
