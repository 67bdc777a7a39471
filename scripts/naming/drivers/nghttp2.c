/* Lets a client and a server of nghttp2 talk to each other, in memory. */
#include <stdio.h>

#include "nghttp2/nghttp2.h"

#define HEADER(name, value)                                                                                            \
    { (uint8_t *)(name), (uint8_t *)(value), sizeof(name) - 1, sizeof(value) - 1, 0 }

static ssize_t read_body(nghttp2_session *session, int32_t stream, uint8_t *buffer, size_t room, uint32_t *flags,
                         nghttp2_data_source *source, void *user) {
    *flags |= NGHTTP2_DATA_FLAG_EOF;
    return snprintf((char *)buffer, room, "stream %d", stream);
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *user) {
    printf("%d on %d, flags %d\n", frame->hd.type, frame->hd.stream_id, frame->hd.flags);
    if (frame->hd.type != NGHTTP2_HEADERS || frame->headers.cat != NGHTTP2_HCAT_REQUEST)
        return 0;
    const nghttp2_nv answer[] = {HEADER(":status", "200"), HEADER("shelf", "third")};
    return nghttp2_submit_response(session, frame->hd.stream_id, answer, 2,
                                   &(nghttp2_data_provider){.read_callback = read_body});
}

static void deliver(nghttp2_session *from, nghttp2_session *to) {
    const uint8_t *data;
    for (ssize_t size; (size = nghttp2_session_mem_send(from, &data)) > 0;)
        nghttp2_session_mem_recv(to, data, size);
}

int main(void) {
    nghttp2_session_callbacks *callbacks;
    nghttp2_session_callbacks_new(&callbacks);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session *client, *server;
    nghttp2_session_client_new(&client, callbacks, NULL);
    nghttp2_session_server_new(&server, callbacks, NULL);
    const nghttp2_settings_entry most_streams = {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, 10};
    nghttp2_submit_settings(client, 0, &most_streams, 1);
    nghttp2_submit_settings(server, 0, &most_streams, 1);
    const nghttp2_nv request[] = {HEADER(":method", "GET"), HEADER(":scheme", "https"), HEADER(":path", "/book"),
                                  HEADER(":authority", "example.org")};
    for (int round = 0; round < 3; round++) {
        nghttp2_priority_spec after;
        nghttp2_priority_spec_init(&after, nghttp2_submit_request(client, NULL, request, 4, NULL, NULL), 8, 0);
        nghttp2_submit_request(client, &after, request, 4, NULL, NULL);
        nghttp2_submit_ping(client, 0, NULL);
        deliver(client, server);
        deliver(server, client);
    }
    nghttp2_session_terminate_session(client, NGHTTP2_NO_ERROR);
    deliver(client, server);
    nghttp2_session_del(client);
    nghttp2_session_del(server);
    return 0;
}
