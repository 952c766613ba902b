package doctor

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"terraform.local/nubes/internal/catalog"
	"terraform.local/nubes/internal/deck"
	"terraform.local/nubes/internal/version"
)

// longApply is how long a token should last: a Kubernetes cluster alone can take an hour.
const longApply = 2 * time.Hour

func (e *examination) settings(context.Context) Check {
	var err error
	if e.client, err = deck.New(e.config); err != nil {
		return failure(err)
	}
	check := Check{Verdict: OK, Summary: "the token comes from NUBES_API_TOKEN"}
	if strings.TrimSpace(e.config.Token) == "" {
		check.Summary += "_FILE"
	} else if e.config.TokenFile != "" {
		check.Verdict, check.Advice = Warning, "NUBES_API_TOKEN_FILE is not read while NUBES_API_TOKEN is set. Unset one."
	}
	if e.config.CAFile != "" {
		check.Details = append(check.Details, "NUBES_CA_FILE replaces the system's certificate authorities")
	}
	if os.Getenv(catalog.DirVariable) != "" {
		check.Details = append(check.Details, catalog.DirVariable+" adds to the built-in catalog")
	}
	return check
}

func probe(ctx context.Context, client *deck.Client) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, _, err := client.FirstPage(ctx, deck.Filter{})
	return err
}

// passedFilter takes a 401 for a yes, since it is the gateway behind the filter that checks tokens.
func passedFilter(answer error) bool {
	return answer == nil || deck.Status(answer) == http.StatusUnauthorized
}

func (e *examination) endpoint(ctx context.Context) Check {
	e.firstAnswer = probe(ctx, e.client)
	address := e.client.Endpoint()
	switch {
	case !passedFilter(e.firstAnswer) && deck.Status(e.firstAnswer) != http.StatusForbidden:
		check := failure(e.firstAnswer)
		check.Advice = "Check NUBES_API_ENDPOINT: it is " + address + ", and the production cloud is " + deck.DefaultEndpoint + "."
		return check
	case e.config.Insecure:
		return Check{Verdict: Warning, Summary: address + " answers, but the connection is not verified",
			Advice: "Anyone on the way can read the token. Unset NUBES_INSECURE; for a private stand, set NUBES_CA_FILE."}
	case strings.HasPrefix(address, "http:"):
		return Check{Verdict: OK, Summary: address + " answers, over plain HTTP on loopback"}
	}
	return Check{Verdict: OK, Summary: address + " answers, and its certificate is valid"}
}

func (e *examination) headers(ctx context.Context) Check {
	base, _ := url.Parse(e.client.Endpoint()) // the client has checked it
	origin := base.Scheme + "://" + base.Host + "/"
	check := Check{Verdict: OK, Summary: "the gateway accepts the headers as they are set"}
	var remedy string
	for _, trial := range []struct{ userAgent, referer, remedy string }{
		{deck.DefaultUserAgent, "", "Unset NUBES_USER_AGENT and NUBES_REFERER (user_agent and referer in the provider block)."},
		{deck.DefaultUserAgent, origin, "Set NUBES_REFERER=" + origin + " (referer in the provider block), and leave NUBES_USER_AGENT unset."},
		{"nubes/" + version.Number, "", "Set NUBES_USER_AGENT=nubes/" + version.Number + " (user_agent in the provider block), and leave NUBES_REFERER unset."},
	} {
		config := e.config
		config.UserAgent, config.Referer, config.Trace = trial.userAgent, trial.referer, nil
		client, err := deck.New(config)
		if err == nil {
			err = probe(ctx, client)
		}
		outcome := "accepted"
		switch {
		case passedFilter(err):
			remedy = cmp.Or(remedy, trial.remedy)
		case deck.Status(err) == http.StatusForbidden:
			outcome = "refused"
		default:
			outcome = explain(err)
		}
		check.Details = append(check.Details, fmt.Sprintf("User-Agent %s, Referer %s: %s", trial.userAgent, cmp.Or(trial.referer, "none"), outcome))
	}
	if !passedFilter(e.firstAnswer) {
		check.Verdict, check.Summary = Failed, "the gateway answers 403 Forbidden to the headers as they are set"
		check.Advice = cmp.Or(remedy, "No other headers help, so the account may lack the right, or this network may be blocked. Ask the cloud's support.")
	}
	return check
}

func (e *examination) token(context.Context) Check {
	if e.firstAnswer != nil {
		check := failure(e.firstAnswer)
		check.Advice = "The gateway is known to refuse a valid token for some seconds, so try once more before you replace it."
		if expiry, stated := e.client.TokenExpiry(); stated && expiry.Before(time.Now()) {
			check.Advice = ""
		}
		return check
	}
	expiry, stated := e.client.TokenExpiry()
	if !stated {
		return Check{Verdict: OK, Summary: "accepted; it states no expiry"}
	}
	at := expiry.Format(time.RFC3339)
	switch left := time.Until(expiry); {
	case left <= 0:
		return Check{Verdict: Warning, Summary: "accepted, although it expired at " + at,
			Advice: "Check this machine's clock, or issue a new token in the web console."}
	case left < longApply:
		return Check{Verdict: Warning, Summary: "accepted, but it expires at " + at + ", in " + counted(int(left.Minutes()), "minute"),
			Advice: "An apply may outlast it. Issue a new one; a token in NUBES_API_TOKEN_FILE can be replaced during the apply."}
	}
	return Check{Verdict: OK, Summary: "accepted; it expires at " + at}
}
