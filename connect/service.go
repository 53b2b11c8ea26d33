package connect

import (
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"example.com/tandem/connect/internal/exception"
	"example.com/tandem/connect/internal/pb"
	"example.com/tandem/internal/base/recent"
	"example.com/tandem/internal/sql/sqlerr"
)

// A service has Spark Connect's methods. They get only requests that [pb.Decode] accepts, and
// return ordinary errors.
type service struct {
	pb.UnsafeSparkConnectServiceServer // A method that is missing is an error for the compiler.

	sessions *sessionTable
	limits   Limits
	log      *slog.Logger
	messages *recent.Map[string] // of errors that were cut short, by their ids
}

// register wraps each method, and not with interceptors, since those come after the decoding.
func (s *service) register(server *grpc.Server) {
	description := pb.SparkConnectService_ServiceDesc
	description.Methods, description.Streams = slices.Clone(description.Methods), slices.Clone(description.Streams)
	for i, method := range description.Methods {
		description.Methods[i].Handler = func(_ any, ctx context.Context, read func(any) error, _ grpc.UnaryServerInterceptor) (response any, err error) {
			err = s.recovered(func() (err error) {
				response, err = method.Handler(s, ctx, func(request any) error { return receive(read, request) }, nil)
				return err
			})
			return response, s.status(ctx, err)
		}
	}
	for i, method := range description.Streams {
		description.Streams[i].Handler = func(_ any, stream grpc.ServerStream) error {
			return s.status(stream.Context(), s.recovered(func() error { return method.Handler(s, checkedStream{stream}) }))
		}
	}
	server.RegisterService(&description, s)
	s.registerRDDs(server)
}

type checkedStream struct{ grpc.ServerStream }

func (s checkedStream) RecvMsg(request any) error { return receive(s.ServerStream.RecvMsg, request) }

func receive(read func(any) error, request any) error {
	var raw pb.Empty // It knows no field, and so keeps all the bytes.
	if err := read(&raw); err != nil {
		return err
	}
	return pb.Decode(raw.ProtoReflect().GetUnknown(), request.(proto.Message))
}

// recovered lets a panic fail one request alone.
func (s *service) recovered(answer func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			s.log.Error("a Spark Connect request has panicked", "panic", value, "stack", string(debug.Stack()))
			err = sqlerr.New("INTERNAL_ERROR", "tandem has a bug, and its server's log has the details: %v", value)
		}
	}()
	return answer()
}

// status returns the error of a call as gRPC's.
func (s *service) status(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil { // A client reattaches only if it is told that its deadline has passed.
		return status.FromContextError(ctx.Err()).Err()
	}
	return exception.Status(err, s.messages.Put)
}

// FetchErrorDetails gives the whole of a long message. It needs no session, as a request may be
// refused before its session is known.
func (s *service) FetchErrorDetails(_ context.Context, request *pb.FetchErrorDetailsRequest) (*pb.FetchErrorDetailsResponse, error) {
	response := &pb.FetchErrorDetailsResponse{SessionId: request.SessionId}
	if message, ok := s.messages.Get(request.ErrorId); ok {
		response.RootErrorIdx = new(int32(0))
		response.Errors = append(response.Errors, exception.Details(errors.New(message)))
	}
	return response, nil
}

func (s *service) AnalyzePlan(ctx context.Context, request *pb.AnalyzePlanRequest) (*pb.AnalyzePlanResponse, error) {
	return inSession(ctx, s, request, func(ctx context.Context, session *session) (*pb.AnalyzePlanResponse, error) {
		return session.spark.Analyze(ctx, request)
	})
}

func (s *service) Config(ctx context.Context, request *pb.ConfigRequest) (*pb.ConfigResponse, error) {
	return inSession(ctx, s, request, func(_ context.Context, session *session) (*pb.ConfigResponse, error) {
		return session.spark.Config(request)
	})
}

func (s *service) ReleaseSession(_ context.Context, request *pb.ReleaseSessionRequest) (*pb.ReleaseSessionResponse, error) {
	serverID := s.sessions.release(keyOf(request), request.AllowReconnect)
	return &pb.ReleaseSessionResponse{SessionId: request.SessionId, ServerSideSessionId: serverID}, nil
}

func (s *service) CloneSession(context.Context, *pb.CloneSessionRequest) (*pb.CloneSessionResponse, error) {
	return nil, sqlerr.Refuse("cloneSession")
}

// inSession answers a request in its session, which is opened if it is new. The context that
// answer gets also ends with the session.
func inSession[Response proto.Message](ctx context.Context, s *service, request sessionRequest,
	answer func(context.Context, *session) (Response, error),
) (none Response, _ error) {
	session, err := s.sessions.enter(request)
	if err != nil {
		return none, err
	}
	defer s.sessions.leave(session)
	defer session.work.Done()
	ctx, cancel := context.WithCancel(session.shared.Attach(session.withOrigin(ctx, ctx)))
	defer cancel()
	defer context.AfterFunc(session.ctx, cancel)()
	response, err := answer(ctx, session)
	if err != nil {
		if session.ctx.Err() != nil {
			err = context.Cause(session.ctx)
		}
		return none, err
	}
	session.addIDs(response)
	return response, nil
}
