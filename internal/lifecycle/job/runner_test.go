package job

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTheEndOfAJobIsNoticedSoonWithFewPolls(t *testing.T) {
	// The clock in the bubble is a fake one, so an hour costs nothing.
	synctest.Test(t, func(t *testing.T) {
		for length := 10 * time.Millisecond; length < 2*time.Hour; length += length / 50 {
			started, polls := time.Now(), 0
			if err := poll(t.Context(), forEver, func() (bool, error) {
				polls++
				return time.Since(started) >= length, nil
			}); err != nil {
				t.Fatal(err)
			}
			late, tickerPolls := time.Since(started)-length, int(length/(5*time.Second))+1
			if late > min(max(300*time.Millisecond, length/4), 5*time.Second) || polls > tickerPolls+20 {
				t.Errorf("a job of %s was noticed %s late, after %d polls where a ticker takes %d", length, late, polls, tickerPolls)
			}
		}
	})
}

func TestASlowAnswerFromBeforeTheLimitIsNotTheLastWord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		if err := poll(t.Context(), 10*time.Second, func() (bool, error) {
			ended := time.Since(started) >= time.Second
			time.Sleep(time.Minute)
			return ended, nil
		}); err != nil {
			t.Errorf("a job of a second, asked about through a slow gateway: %v", err)
		}
	})
}
