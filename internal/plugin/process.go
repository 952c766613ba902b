package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
)

var handshake = goplugin.HandshakeConfig{
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// ErrCrashed means that the provider's process ended during a call.
var ErrCrashed = errors.New("the provider crashed")

// process is one run of a provider's executable.
type process struct {
	client   *goplugin.Client
	conn     *grpc.ClientConn
	protocol protocol
	timeout  time.Duration
	kill     context.CancelFunc
	sockets  string
	stderr   panicWatch
}

// launch starts a process that ends with ctx at the latest.
func launch(ctx context.Context, options Options) (*process, error) {
	sockets, err := os.MkdirTemp("", "plugin")
	if err != nil {
		return nil, err
	}
	p := &process{sockets: sockets, timeout: options.Timeout}
	ctx, p.kill = context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, options.Path)
	// Unless told otherwise a provider traces every call, secrets included, and that takes much of its time.
	logger := strings.ToUpper(strings.ReplaceAll(options.Name, "-", "_"))
	cmd.Env = append(os.Environ(), "TF_LOG_SDK=off", "TF_LOG_PROVIDER_"+logger+"=off", goplugin.EnvUnixSocketDir+"="+sockets)
	dieWithParent(cmd)

	plugins := goplugin.PluginSet{"provider": connectionPlugin{}}
	p.client = goplugin.NewClient(&goplugin.ClientConfig{
		Cmd:              cmd,
		SkipHostEnv:      true,
		HandshakeConfig:  handshake,
		VersionedPlugins: map[int]goplugin.PluginSet{5: plugins, 6: plugins},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		AutoMTLS:         true,
		Logger:           hclog.NewNullLogger(),
		Stderr:           &p.stderr,
		GRPCDialOptions:  []grpc.DialOption{grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32))},
	})
	client, err := p.client.Client()
	if err != nil {
		p.close()
		return nil, fmt.Errorf("start %s: %w", options.Path, err)
	}
	p.conn, p.protocol = client.(*goplugin.GRPCClient).Conn, protocol(p.client.NegotiatedVersion())
	return p, nil
}

// close ends the process and waits for it. A provider that has only read has nothing to finish.
func (p *process) close() {
	p.kill()
	p.client.Kill()
	_ = os.RemoveAll(p.sockets)
}

// call makes a call with one reply.
func (p *process) call(ctx context.Context, name rpc, request, response any) error {
	return p.stream(ctx, name, request, func(reply proto.Message) error {
		if schema, large := response.(*schemaResponse); large {
			return schema.readMessage(reply)
		}
		return fromMessage(reply, response)
	})
}

// stream makes a call and hands each reply to receive. The timeout starts anew with each.
func (p *process) stream(ctx context.Context, name rpc, request any, receive func(proto.Message) error) error {
	method := p.protocol.method(name)
	message, err := toMessage(request, method.Input())
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(p.timeout, func() { cancel(fmt.Errorf("the provider gave no answer in %s", p.timeout)) })
	defer silence.Stop()

	stream, err := p.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, methodPath(method))
	if err != nil {
		return p.explain(ctx, err)
	}
	// A stream that fails to send tells why when it is read.
	_ = stream.SendMsg(message)
	_ = stream.CloseSend()
	for {
		reply := newMessage(method.Output())
		if err := stream.RecvMsg(reply); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return p.explain(ctx, err)
		}
		silence.Reset(p.timeout)
		if err := receive(reply); err != nil {
			return err
		}
	}
}

func (p *process) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if code := status.Code(err); code != codes.Unavailable && code != codes.Canceled {
		return err
	}
	// Closing waits until the last of stderr is read.
	p.close()
	if line := p.stderr.line.Load(); line != nil {
		return fmt.Errorf("%w: %s", ErrCrashed, *line)
	}
	return ErrCrashed
}

// panicWatch keeps the first line of a Go panic and drops the rest of stderr. go-plugin writes a line at a time.
type panicWatch struct{ line atomic.Pointer[string] }

func (w *panicWatch) Write(text []byte) (int, error) {
	if line := string(text); strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
		w.line.CompareAndSwap(nil, &line)
	}
	return len(text), nil
}

// connectionPlugin lets go-plugin negotiate a version. Calls then go straight to the connection.
type connectionPlugin struct {
	goplugin.NetRPCUnsupportedPlugin
}
