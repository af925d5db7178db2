//! A session that stops and starts again, is told to exit, or loses the head.

use crate::xr::{below, replace};
use crate::{order, say};
use openxr::sys::{self, SessionState, pfn};
use std::collections::VecDeque;
use std::sync::Mutex;

replace! {
    c"xrPollEvent" as PollEvent => poll_event,
    c"xrBeginSession" as BeginSession => begin,
    c"xrEndSession" as EndSession => end,
    c"xrWaitFrame" as WaitFrame => wait_frame,
    c"xrLocateViews" as LocateViews => locate_views,
}

/// How far a rest has come. Monado's own session runs on beneath it.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Awake,
    Stopping,
    Idle,
    Ready,
}

struct Life {
    /// While Monado's runs, and has not been asked to exit.
    session: Option<sys::Session>,
    rest: Rest,
    news: VecDeque<SessionState>,
}

static LIFE: Mutex<Life> = Mutex::new(Life {
    session: None,
    rest: Rest::Awake,
    news: VecDeque::new(),
});

impl Life {
    fn enter(&mut self, rest: Rest, states: &[SessionState]) {
        self.rest = rest;
        self.news.extend(states);
    }
}

unsafe extern "system" fn poll_event(
    instance: sys::Instance,
    event: *mut sys::EventDataBuffer,
) -> sys::Result {
    use SessionState as State;
    let life = &mut *LIFE.lock().unwrap();
    match (life.rest, order("resting") == true) {
        (Rest::Awake, true) => life.enter(
            Rest::Stopping,
            &[State::VISIBLE, State::SYNCHRONIZED, State::STOPPING],
        ),
        (Rest::Idle, false) => life.enter(Rest::Ready, &[State::READY]),
        _ => {}
    }
    // SAFETY: the session is alive while its program polls, and the buffer holds any event.
    unsafe {
        if let Some(session) = life.session.take_if(|_| order("exit") == true) {
            let _ = below!(c"xrRequestExitSession" as RequestExitSession)(session);
        }
        let Some((session, state)) = life.session.zip(life.news.pop_front()) else {
            return below!(c"xrPollEvent" as PollEvent)(instance, event);
        };
        *event.cast() = sys::EventDataSessionStateChanged {
            ty: sys::EventDataSessionStateChanged::TYPE,
            next: std::ptr::null(),
            session,
            state,
            time: sys::Time::from_nanos(1),
        };
    }
    sys::Result::SUCCESS
}

unsafe extern "system" fn begin(
    session: sys::Session,
    info: *const sys::SessionBeginInfo,
) -> sys::Result {
    use SessionState as State;
    let life = &mut *LIFE.lock().unwrap();
    life.session = Some(session);
    match life.rest {
        Rest::Ready => {
            let states = [State::SYNCHRONIZED, State::VISIBLE, State::FOCUSED];
            life.enter(Rest::Awake, &states);
            sys::Result::SUCCESS
        }
        // SAFETY: the arguments are passed on as they came.
        Rest::Awake => unsafe { below!(c"xrBeginSession" as BeginSession)(session, info) },
        Rest::Stopping | Rest::Idle => sys::Result::ERROR_SESSION_NOT_READY,
    }
}

unsafe extern "system" fn end(session: sys::Session) -> sys::Result {
    let life = &mut *LIFE.lock().unwrap();
    if life.rest == Rest::Stopping {
        say("ended for a rest".to_owned());
        life.enter(Rest::Idle, &[SessionState::IDLE]);
        return sys::Result::SUCCESS;
    }
    // SAFETY: the argument is passed on as it came.
    let result = unsafe { below!(c"xrEndSession" as EndSession)(session) };
    say(format!("ended for good: {result:?}"));
    result
}

unsafe extern "system" fn wait_frame(
    session: sys::Session,
    info: *const sys::FrameWaitInfo,
    state: *mut sys::FrameState,
) -> sys::Result {
    if matches!(LIFE.lock().unwrap().rest, Rest::Idle | Rest::Ready) {
        return sys::Result::ERROR_SESSION_NOT_RUNNING;
    }
    // SAFETY: the arguments are passed on as they came.
    unsafe { below!(c"xrWaitFrame" as WaitFrame)(session, info, state) }
}

unsafe extern "system" fn locate_views(
    session: sys::Session,
    info: *const sys::ViewLocateInfo,
    state: *mut sys::ViewState,
    room: u32,
    count: *mut u32,
    views: *mut sys::View,
) -> sys::Result {
    // SAFETY: the arguments are passed on as they came, and `state` can be written.
    unsafe {
        let locate = below!(c"xrLocateViews" as LocateViews);
        let result = locate(session, info, state, room, count, views);
        if order("untracked") == true {
            say("lost the head".to_owned());
            (*state).view_state_flags = sys::ViewStateFlags::EMPTY;
        }
        result
    }
}
