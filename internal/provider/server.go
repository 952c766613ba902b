package provider

import (
	"cmp"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

// logging reports whether the user has asked for a log. Without one the CLI still reads each line, only to drop it.
func logging() bool {
	return slices.ContainsFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "TF_LOG") && !strings.HasSuffix(strings.ToLower(variable), "=off")
	})
}

// cliLogsState reports whether the CLI writes its own debug log, in which it prints the state of dynamic attributes.
func cliLogsState() bool {
	level := strings.ToUpper(cmp.Or(os.Getenv("TF_LOG_CORE"), os.Getenv("TF_LOG")))
	return !slices.Contains([]string{"", "OFF", "ERROR", "WARN", "INFO"}, level)
}

// Serve runs the plugin until the CLI ends it.
func Serve(address string, options ...tf6server.ServeOpt) error {
	// A call keeps little and makes much garbage, so memory buys time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if !logging() {
		_ = os.Setenv("TF_LOG_SDK", "off") // failing costs only speed
	}
	p := New()
	defer p.Close()
	return tf6server.Serve(address, func() tfprotov6.ProviderServer { return p }, options...)
}
