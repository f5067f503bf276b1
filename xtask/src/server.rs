//! Serves the files of one folder to this machine alone.

use std::ffi::OsStr;
use std::fs::File;
use std::path::Path;

use tiny_http::{Header, Response, Server};

use crate::command::Result;

/// With its address. Port 0 is any that is free.
pub fn open(port: &str) -> Result<(Server, String)> {
    let server =
        Server::http(format!("127.0.0.1:{port}")).map_err(|error| format!("cannot serve on port {port}: {error}"))?;
    let url = format!("http://{}/", server.server_addr());
    Ok((server, url))
}

pub fn run(server: &Server, folder: &Path) {
    for request in server.incoming_requests() {
        let path = request.url().split('?').next().unwrap_or_default();
        let name = Path::new(Path::new(path).file_name().unwrap_or(OsStr::new("index.html")));
        let kind = match name.extension().and_then(OsStr::to_str) {
            Some("html") => "text/html",
            Some("css") => "text/css",
            Some("js") => "text/javascript",
            _ => "application/wasm",
        };
        let header = Header::from_bytes("Content-Type", kind).expect("it is ASCII");
        // A browser may leave before its answer.
        let _ = match File::open(folder.join(name)) {
            Ok(file) => request.respond(Response::from_file(file).with_header(header)),
            Err(_) => request.respond(Response::empty(404)),
        };
    }
}
