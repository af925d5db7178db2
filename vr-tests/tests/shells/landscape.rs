//! The voxel world's terrain in the page: made by Web Workers, and drawn by each back end.

use crate::harness::{Client, Page, Server, is_full_run, isolated, until};
use glam::Vec2;
use serde_json::json;

/// Counts the answers of the workers that do chores, or with `refused` lets none of them start.
fn script(refused: bool) -> String {
    format!(
        "localStorage['parlor.settings'] = 'view_distance = \"near\"\\nshadows = \"off\"';
        window.answers = 0;
        window.Worker = class extends Worker {{
            constructor(address, options) {{
                if ({refused} && options.name) throw new Error('no workers');
                super(address, options);
                if (options.name) this.addEventListener('message', () => answers++);
            }}
        }};"
    )
}

fn assert_lawn_arrives(graphics: &str, refused: bool) {
    isolated(|| {
        let server = Server::start();
        let link = server.room(&json!({"game": "voxel", "options": {"type": "flat"}}));
        let options =
            json!({"graphics": graphics, "width": 256, "height": 256, "script": script(refused)});
        let page = Page::open(&format!("{link}?tier=headset"), options);
        page.until_playing();
        // The first frame has at most 16 chunks of lawn, each a page of 64 triangles.
        page.until("more than the ground underfoot is drawn", |state| {
            state["drawn"]["triangles"].as_u64() > Some(3000)
        });
        let look = || {
            let picture = page.screenshot().keep(&format!("lawn-{graphics}"));
            [0.4, 0.53].map(|down| picture.at(picture.size() * Vec2::new(0.3, down)))
        };
        until("a lawn lies under a blue sky", look, |[sky, lawn]| {
            sky[2] > sky[1] && sky[2] > 150 && lawn[1] > lawn[0] + 20 && lawn[1] > lawn[2] + 20
        });
        assert_eq!(page.evaluate("answers > 0"), !refused);
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn web_workers_make_the_terrain_and_webgl2_draws_it() {
    assert_lawn_arrives("webgl", false);
}

#[test]
fn a_page_that_may_have_no_workers_makes_it_by_itself_and_webgpu_draws_it() {
    if is_full_run() {
        assert_lawn_arrives("webgpu", true);
    }
}
