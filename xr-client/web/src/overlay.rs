//! The HTML over the canvas: its buttons, and the account of any trouble.

use crate::browser::{call, element, field, listen};
use crate::shell::Shell;
use crate::xr;
use parlor_client::{App, Trouble};
use web_sys::{Event, XrSessionMode};

#[derive(Default)]
pub(crate) struct Overlay {
    /// Why nothing can be drawn, which matters more than the link.
    pub(crate) failure: Option<String>,
    shown: Option<(Option<Trouble>, xr::Offer, [bool; 2], f32)>,
}

impl Overlay {
    pub(crate) fn connect(shell: &Shell) {
        shell.on(&element("play-here"), "click", |game, _: Event| {
            game.app.accept_offer()
        });
        shell.on(&element("view"), "click", |game, _: Event| {
            game.app.toggle_view()
        });
        shell.on(&element("microphone"), "click", |game, _: Event| {
            game.app.set_microphone(!game.app.is_microphone_on())
        });
        for (id, mode) in [
            ("enter-vr", XrSessionMode::ImmersiveVr),
            ("enter-ar", XrSessionMode::ImmersiveAr),
        ] {
            let shell = shell.clone();
            listen(&element(id), "click", move |_: Event| {
                xr::enter(&shell, mode)
            });
        }
    }

    pub(crate) fn show(&mut self, app: &App, offer: xr::Offer) {
        let failure = self.failure.clone().map(|detail| Trouble {
            headline: "The picture is lost",
            detail,
            offers_local: false,
            is_final: true,
        });
        let (trouble, text_size) = (failure.or(app.trouble()), app.settings.text_size);
        let wanted = (
            trouble,
            offer,
            [app.has_two_views(), app.is_microphone_on()],
            text_size,
        );
        if self.shown.as_ref() == Some(&wanted) {
            return;
        }
        let (trouble, _, [two_views, is_heard], _) = self.shown.insert(wanted);
        let property = ["--text-size".into(), text_size.into()];
        call(&field(&element("tools"), "style"), "setProperty", &property);
        element("enter-vr").set_hidden(!offer.vr);
        element("enter-ar").set_hidden(!offer.ar);
        element("view").set_hidden(trouble.is_some() || !*two_views);
        let _ = element("microphone").set_attribute("aria-pressed", &is_heard.to_string());
        for id in ["microphone", "chat"] {
            element(id).set_hidden(trouble.is_some() || !app.has_company());
        }
        element("trouble").set_hidden(trouble.is_none());
        if let Some(trouble) = trouble {
            element("headline").set_text_content(Some(trouble.headline));
            element("detail").set_text_content(Some(&trouble.detail));
            element("play-here").set_hidden(!trouble.offers_local);
            element("try-again").set_hidden(!trouble.is_final);
        }
    }
}
