//! A plain server of one folder, for this machine alone. It sends none of the headers that threads would need.

use crate::files;
use anyhow::{Result, anyhow};
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use tiny_http::{Header, Request, Response};

pub struct Server(Arc<tiny_http::Server>);

impl Server {
    /// With port 0 it takes any that is free.
    pub fn start(folder: &Path, port: u16) -> Result<Self> {
        let server = tiny_http::Server::http(("127.0.0.1", port));
        let server = Arc::new(server.map_err(|error| anyhow!("cannot serve on port {port}: {error}"))?);
        let (serving, folder) = (server.clone(), folder.to_path_buf());
        std::thread::spawn(move || {
            serving.incoming_requests().for_each(|request| _ = answer(request, &folder))
        });
        Ok(Self(server))
    }

    pub fn address(&self) -> String {
        format!("http://{}/", self.0.server_addr())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.unblock();
    }
}

fn answer(request: Request, folder: &Path) -> Result<()> {
    let name = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
    let name = if name.is_empty() { "index.html" } else { name };
    // Only a name from the list is opened, so none leads out of the folder.
    let Some(file) = files::list(folder)?.into_iter().find(|file| file.as_os_str() == name) else {
        return Ok(request.respond(Response::empty(404))?);
    };
    let kind = match file.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    };
    let kind = Header::from_bytes("Content-Type", kind).map_err(|()| anyhow!("{kind} is no header"))?;
    Ok(request.respond(Response::from_file(File::open(folder.join(file))?).with_header(kind))?)
}

#[test]
fn it_serves_the_files_of_its_folder_and_no_others() {
    use std::io::{Read, Write};
    let outer = tempfile::tempdir().unwrap();
    for (name, text) in [("beside.txt", "beside"), ("site/index.html", "page"), ("site/game.wasm", "code")] {
        files::write(&outer.path().join(name), text).unwrap();
    }
    let server = Server::start(&outer.path().join("site"), 0).unwrap();
    let get = |path: &str| {
        let mut stream = std::net::TcpStream::connect(server.0.server_addr().to_string()).unwrap();
        let mut answer = String::new();
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).map(|_| answer).unwrap()
    };
    assert!(get("/?a=1").ends_with("page"));
    assert!(get("/game.wasm").contains("application/wasm"));
    assert!(get("/../beside.txt").contains("404"));
}
