//! Tasks that start on one runtime, and move to another once it is known where they belong.

use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio_util::task::AbortOnDropHandle;

/// Moves all of one connection's tasks. A server learns from the greeting which room, and so which
/// thread, a connection is for.
#[derive(Clone, Debug, Default)]
pub struct Mover(watch::Sender<Option<Handle>>);

impl Mover {
    /// Starts a task on the present runtime. The handle follows it if it moves.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        let (mut task, mut destination) = (Box::pin(task), self.0.subscribe());
        tokio::spawn(async move {
            let named = async { destination.wait_for(Option::is_some).await.ok()?.clone() };
            let runtime = tokio::select! {
                biased;
                Some(runtime) = named => runtime,
                () = &mut task => return,
            };
            let _ = AbortOnDropHandle::new(runtime.spawn(task)).await;
        })
    }

    /// Has each task go on there. It is polled at once on arrival, whatever it waits for.
    pub fn move_to(&self, runtime: Handle) {
        self.0.send_replace(Some(runtime));
    }

    /// Where the tasks belong, once that is known.
    pub fn destination(&self) -> Option<Handle> {
        self.0.borrow().clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::sync::oneshot;

    #[tokio::test]
    async fn a_waiting_task_goes_on_at_its_destination_and_can_still_be_aborted() {
        let elsewhere = tokio::runtime::Runtime::new().unwrap();
        let (mover, (tell, told)) = (Mover::default(), oneshot::channel());
        let (alive, ended) = oneshot::channel::<()>();
        let started = Handle::current().id();
        let task = mover.spawn(async move {
            let _alive = alive;
            while Handle::current().id() == started {
                tokio::task::yield_now().await;
            }
            tell.send(Handle::current().id()).unwrap();
            std::future::pending().await
        });
        tokio::task::yield_now().await;
        mover.move_to(elsewhere.handle().clone());
        assert_eq!(told.await, Ok(elsewhere.handle().id()));
        task.abort();
        assert!(ended.await.is_err());
        elsewhere.shutdown_background();
    }
}
