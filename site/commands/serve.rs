use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use diffboard_engine::Error;
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Request, Response, ResponseBox, Server};

use super::site;
use crate::context::{Context, Format};
use crate::exit::{self, Exit};

/// Render the board and serve it to this machine alone
///
/// Loading the front page renders again whatever has changed in the store or the tickets.
#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:\n  diffboard serve\n  diffboard serve --port 0")]
pub struct Args {
    #[command(flatten)]
    site: site::Args,
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8040)]
    port: u16,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    context.format_among(&[Format::Text])?;
    let project = context.project()?;
    let folder = args.site.folder(&project);
    site::build(&project, &folder, None, context)?;
    let folder = fs_err::canonicalize(folder)?;
    let server = Server::http((Ipv4Addr::LOCALHOST, args.port)).map_err(|error| {
        Error::usage(format!("cannot listen on port {} ({error}); choose another with `--port`", args.port))
    })?;
    anstream::println!("http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        if matches!(path_of(&request), "/" | "/index.html")
            && let Err(error) = site::build(&project, &folder, None, context)
        {
            // The board that was there is still whole.
            exit::report(&error);
        }
        let response = respond(&request, &folder);
        // A reader who has left needs no answer.
        let _ = request.respond(response);
    }
    Ok(Exit::Fine)
}

fn path_of(request: &Request) -> &str {
    request.url().split('?').next().unwrap_or_default()
}

fn respond(request: &Request, folder: &Path) -> ResponseBox {
    let refusal = |status: u16, text: &str| Response::from_string(text).with_status_code(status).boxed();
    if !is_for_this_machine(request) {
        return refusal(403, "This board is served to localhost only.\n");
    }
    let path = path_of(request);
    let file = match within(folder, path) {
        Some(found) if found.is_dir() && !path.ends_with('/') => {
            // Relative links need the slash.
            let name = path.rsplit('/').next().unwrap_or_default();
            return with_header(refusal(302, ""), "Location", &format!("./{name}/"));
        }
        Some(found) if found.is_dir() => within(folder, &format!("{path}index.html")),
        found => found,
    };
    let Some((file, opened)) =
        file.and_then(|file| std::fs::File::open(&file).ok().map(|opened| (file, opened)))
    else {
        return refusal(404, "There is no such page on this board.\n");
    };
    let kind = match file.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("xml") => "application/xml",
        _ => "application/octet-stream",
    };
    with_header(
        with_header(Response::from_file(opened).boxed(), "Content-Type", kind),
        "Cache-Control",
        "no-cache",
    )
}

/// A page from elsewhere can point a name of its own at 127.0.0.1, but cannot hide that name.
fn is_for_this_machine(request: &Request) -> bool {
    let mut hosts = request.headers().iter().filter(|header| header.field.equiv("Host"));
    hosts.all(|host| matches!(host.value.as_str().split(':').next(), Some("127.0.0.1" | "localhost")))
}

/// The file that a URL's path names, unless it is hidden or outside the folder.
fn within(folder: &Path, path: &str) -> Option<PathBuf> {
    let path = percent_decode_str(path).decode_utf8().ok()?;
    let file = folder.join(path.trim_start_matches('/')).canonicalize().ok()?;
    (file.starts_with(folder) && !path.contains("/.")).then_some(file)
}

fn with_header(mut response: ResponseBox, name: &str, value: &str) -> ResponseBox {
    if let Ok(header) = Header::from_bytes(name, value) {
        response.add_header(header);
    }
    response
}
