package discover

import (
	"slices"
	"testing"
)

func TestALearnedFormNeverOvertakesAMoreSpecificHint(t *testing.T) {
	const long, short, guessed = "{zone}_{name}_{set}", "{zone}_{name}", "{arn}"
	for learned, want := range map[string][]string{short: {long, short}, guessed: {guessed, long, short}} {
		if got := likelyForms([]string{learned}, []string{long, short}); !slices.Equal(got, want) {
			t.Errorf("after learning %s: got %v, want %v", learned, got, want)
		}
	}
}
