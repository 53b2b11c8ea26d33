package connect

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"

	"example.com/tandem/connect/internal/operation"
	"example.com/tandem/connect/internal/pb"
	"example.com/tandem/internal/sql/sqlerr"
)

type responseStream = grpc.ServerStreamingServer[pb.ExecutePlanResponse]

var (
	errReleased  = sqlerr.New("INVALID_HANDLE.OPERATION_ABANDONED", "the query's results have been released")
	errAbandoned = sqlerr.New("INVALID_HANDLE.OPERATION_ABANDONED", "the query was stopped because its client had gone; see --reattach-timeout")
)

func (s *service) ExecutePlan(request *pb.ExecutePlanRequest, stream responseStream) error {
	id := cmp.Or(request.GetOperationId(), uuid.NewString())
	if uuid.Validate(id) != nil {
		return sqlerr.New("INVALID_HANDLE.FORMAT", "an operation's id must be a UUID")
	}
	session, err := s.sessions.enter(request)
	if err != nil {
		return err
	}
	defer s.sessions.leave(session)
	isReattachable, chunkSize := optionsOf(request)
	o, ctx := operation.New(session.withOrigin(session.ctx, stream.Context()), isReattachable, func(response *pb.ExecutePlanResponse) {
		session.addIDs(response)
		response.OperationId = id
	})
	if err := session.operations.add(id, taggedOperation{o, request.Tags}, s.limits.Operations); err != nil {
		o.Stop(err)
		session.work.Done()
		return err
	}
	if !isReattachable {
		defer session.operations.release(id, errReleased)
	}
	go func() {
		defer session.work.Done()
		o.End(s.recovered(func() error { return execute(ctx, session, request.Plan, o, chunkSize) }))
	}()
	return s.stream(stream, session, id, "")
}

func execute(ctx context.Context, session *session, plan *pb.Plan, o *operation.Operation, chunkSize int) error {
	var progress operation.Progress
	err := session.spark.Execute(progress.Follow(ctx, o.Offer), plan, func(response *pb.ExecutePlanResponse) error {
		for _, chunk := range operation.Chunks(response, chunkSize) {
			if err := o.Send(chunk); err != nil {
				return err
			}
		}
		return nil
	})
	if last := progress.Response(); err == nil && last != nil {
		return o.Send(last)
	}
	return err
}

// optionsOf returns a chunkSize of 0 for a client that can't put chunks together.
func optionsOf(request *pb.ExecutePlanRequest) (isReattachable bool, chunkSize int) {
	const smallest, largest = 1 << 10, 4 << 20
	for _, option := range request.RequestOptions {
		isReattachable = isReattachable || option.GetReattachOptions().GetReattachable()
		if chunking := option.GetResultChunkingOptions(); chunking.GetAllowArrowBatchChunking() {
			chunkSize = int(min(max(cmp.Or(chunking.GetPreferredArrowChunkSize(), largest), smallest), largest))
		}
	}
	return isReattachable, chunkSize
}

func (s *service) ReattachExecute(request *pb.ReattachExecuteRequest, stream responseStream) error {
	session, err := s.sessions.enter(request)
	if err != nil {
		return err
	}
	defer s.sessions.leave(session)
	session.work.Done()
	return s.stream(stream, session, request.OperationId, request.GetLastResponseId())
}

// stream sends an operation's responses that follow the one with lastID.
func (s *service) stream(stream responseStream, session *session, id, lastID string) error {
	o := session.operations.get(id)
	if o == nil {
		return sqlerr.New("INVALID_HANDLE.OPERATION_NOT_FOUND", "the session has no operation with the id %.100q", id)
	}
	reader, err := o.Attach(lastID)
	if err != nil {
		return err
	}
	defer func() {
		reader.Detach(s.reattachTimeout(stream.Context()), func() { session.operations.release(id, errAbandoned) })
	}()
	for {
		response, err := reader.Next(stream.Context())
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := stream.Send(response); err != nil {
			return err
		}
	}
}

// reattachTimeout returns how long to wait for the client of a stream that has ended. The wait is
// short only if the client hung up. If its deadline passed, or it was sent everything, it is alive,
// and may hold a half-read iterator that reattaches only when more rows are wanted.
func (s *service) reattachTimeout(ctx context.Context) time.Duration {
	deadline, hasDeadline := ctx.Deadline()
	if ctx.Err() == nil || hasDeadline && time.Until(deadline) < time.Second {
		return s.limits.Idle
	}
	return s.limits.Reattach
}

// ReleaseExecute succeeds for a session that has gone, as clients send it in the background.
func (s *service) ReleaseExecute(ctx context.Context, request *pb.ReleaseExecuteRequest) (*pb.ReleaseExecuteResponse, error) {
	if !s.sessions.isOpen(keyOf(request)) {
		return &pb.ReleaseExecuteResponse{SessionId: request.SessionId}, nil
	}
	return inSession(ctx, s, request, func(_ context.Context, session *session) (*pb.ReleaseExecuteResponse, error) {
		o := session.operations.get(request.OperationId)
		if o == nil {
			return &pb.ReleaseExecuteResponse{}, nil
		}
		response := &pb.ReleaseExecuteResponse{OperationId: &request.OperationId}
		if until := request.GetReleaseUntil(); until != nil {
			return response, o.Release(until.ResponseId)
		}
		session.operations.release(request.OperationId, errReleased)
		return response, nil
	})
}
