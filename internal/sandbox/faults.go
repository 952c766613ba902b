package sandbox

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	requestsPerSecond = 200
	lostPostShare     = 0.2

	// A lagging status is wrong for this many reads, but no longer than this time.
	lagReads = 2
	lagTime  = 2 * time.Second
)

type rateWindow struct {
	start time.Time
	count int
}

// gateway is the filter and the token check that stand in front of the API.
func (s *Sandbox) gateway(r *http.Request) (refusal reply, refused bool) {
	if now := s.now(); now.Sub(s.window.start) >= time.Second {
		s.window = rateWindow{start: now}
	}
	s.window.count++
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case s.quirks[BrowsersOnly] && !strings.HasPrefix(r.UserAgent(), "Mozilla/"),
		s.quirks[RefererRequired] && r.Referer() == "":
		return errorPage(http.StatusForbidden), true
	case s.quirks[RateLimit] && s.window.count > requestsPerSecond:
		return tooManyRequests(time.Second), true
	case !strings.EqualFold(scheme, "Bearer") || token == "", s.now().Before(s.outageEnd):
		return unauthorized("Authentication required"), true
	case s.options.Token != "" && token != s.options.Token,
		s.quirks[ExpiringTokens] && expired(token, s.now()):
		return unauthorized("Invalid or expired token"), true
	default:
		return reply{}, false
	}
}

func expired(token string, now time.Time) bool {
	_, rest, _ := strings.Cut(token, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	payload, err := base64.RawURLEncoding.DecodeString(encoded)
	var claims struct {
		Expiry float64 `json:"exp"`
	}
	return err == nil && json.Unmarshal(payload, &claims) == nil && claims.Expiry > 0 && float64(now.Unix()) >= claims.Expiry
}

func tooManyRequests(wait time.Duration) reply {
	return jsonReply(http.StatusTooManyRequests, object{"message": "Too many requests"}).
		with("Retry-After", strconv.Itoa(int(wait.Seconds())))
}

// fault is a mishap on the way to the API or back. The zero value is none.
type fault struct {
	// prevents keeps the request from taking effect.
	prevents bool
	// instead is sent in place of the answer.
	instead          reply
	drops, truncates bool
}

func (s *Sandbox) drawFault(r *http.Request) fault {
	if s.quirks[LostPosts] && r.Method == http.MethodPost && s.dice.Float64() < lostPostShare {
		return fault{drops: true, prevents: s.dice.IntN(2) == 0}
	}
	if s.options.Faults == 0 || s.dice.Float64() >= s.options.Faults {
		return fault{}
	}
	faults := []fault{
		{prevents: true, instead: tooManyRequests(s.options.RetryAfter)},
		{prevents: true, instead: unauthorized("Authentication required")},
		{prevents: true, instead: errorPage(http.StatusBadGateway)},
		{prevents: true, instead: jsonReply(http.StatusServiceUnavailable, object{"message": "Service unavailable"})},
		{prevents: true, instead: reply{status: http.StatusGatewayTimeout}},
		{prevents: true, drops: true},
		{instead: errorPage(http.StatusGatewayTimeout)},
		{drops: true},
		{truncates: true},
	}
	if r.Pattern == runRoute {
		orchestrator := fault{prevents: true, instead: orchestratorFault()}
		faults = append(faults, orchestrator, orchestrator, fault{instead: false500()}, fault{instead: false500()})
	}
	return faults[s.dice.IntN(len(faults))]
}

func orchestratorFault() reply {
	return problem(http.StatusFailedDependency, "missing dependency: orchestrator communication error:404 Not Found")
}

func false500() reply { return exception("key [RESPONSEHEADER] doesn't exist") }

func (f fault) deliver(w http.ResponseWriter, answer reply) {
	switch {
	case f.instead.status != 0:
		f.instead.send(w)
	case f.truncates && len(answer.body) > 0:
		answer.sendPart(w, len(answer.body)/2)
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	case f.drops || f.truncates:
		// This is how a handler tells net/http to close the connection without an answer.
		panic(http.ErrAbortHandler)
	default:
		answer.send(w)
	}
}

// lag makes an instance show the phase that it has just left.
type lag struct {
	phase Status
	reads int
	until time.Time
}

func (s *Sandbox) maybeLag(inst *instance, before Status) {
	inst.lag = lag{}
	if s.options.Faults > 0 && s.dice.Float64() < s.options.Faults {
		inst.lag = lag{phase: before, reads: lagReads, until: s.now().Add(lagTime)}
	}
}

// shownPhase is the phase that one read of the instance sees.
func (s *Sandbox) shownPhase(inst *instance) Status {
	if inst.lag.reads > 0 && s.now().Before(inst.lag.until) {
		inst.lag.reads--
		return inst.lag.phase
	}
	return inst.Phase
}
