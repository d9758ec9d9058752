//! Enemies on their way: first due, then announced at a place, then ready to appear.

use super::request::SpawnPoint;
use glam::Vec3;
use std::collections::VecDeque;

/// In seconds. Rounding must not hold an enemy back for one more tick.
const TIME_TOLERANCE: f32 = 1e-4;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Announcement<Scene> {
    pub scene: Option<Scene>,
    pub place: SpawnPoint,
    /// Seconds.
    pub time_left: f32,
}

impl<Scene> Announcement<Scene> {
    pub fn new(scene: Option<Scene>, place: SpawnPoint, time_left: f32) -> Self {
        Self { scene, place, time_left }
    }
}

/// `Scene` is the host's name for a kind of enemy, with `None` for the spawner's own kind.
/// `Telegraph` is whatever the host shows at an announced place.
pub struct SpawnQueue<Scene, Telegraph> {
    /// Those that have no place yet.
    pub(super) due: VecDeque<Option<Scene>>,
    announced: VecDeque<(Announcement<Scene>, Option<Telegraph>)>,
    spent_telegraphs: Vec<Telegraph>,
}

impl<Scene, Telegraph> Default for SpawnQueue<Scene, Telegraph> {
    fn default() -> Self {
        Self { due: VecDeque::new(), announced: VecDeque::new(), spent_telegraphs: Vec::new() }
    }
}

impl<Scene, Telegraph> SpawnQueue<Scene, Telegraph> {
    pub fn due(&self) -> impl ExactSizeIterator<Item = &Option<Scene>> {
        self.due.iter()
    }

    pub fn announced(&self) -> impl ExactSizeIterator<Item = &Announcement<Scene>> + Clone {
        self.announced.iter().map(|entry| &entry.0)
    }

    /// The places that no other enemy may be given.
    pub fn reserved(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.announced().map(|announcement| announcement.place.feet)
    }

    /// The due and the announced together.
    pub(crate) fn pending_count(&self) -> u32 {
        (self.due.len() + self.announced.len()) as u32
    }

    pub fn push_due(&mut self, scene: Option<Scene>) {
        self.due.push_back(scene);
    }

    /// Takes the first off the due. False if there is none.
    pub fn pop_due(&mut self) -> bool {
        self.due.pop_front().is_some()
    }

    pub fn announce(&mut self, announcement: Announcement<Scene>) {
        self.announced.push_back((announcement, None));
    }

    /// Gives it to the last announcement. If that was called off meanwhile, it is spent at once.
    pub fn attach_telegraph(&mut self, feet: Vec3, telegraph: Telegraph) {
        match self.announced.back_mut().filter(|last| last.0.place.feet == feet && last.1.is_none()) {
            Some(last) => last.1 = Some(telegraph),
            None => self.spent_telegraphs.push(telegraph),
        }
    }

    /// One that the host should stop showing.
    pub fn pop_spent_telegraph(&mut self) -> Option<Telegraph> {
        self.spent_telegraphs.pop()
    }

    pub(crate) fn count_down(&mut self, delta: f32) {
        self.announced.iter_mut().for_each(|entry| entry.0.time_left -= delta);
    }

    /// The first whose time is up.
    pub fn pop_ready(&mut self) -> Option<Announcement<Scene>> {
        let index = self.announced().position(|announcement| announcement.time_left <= TIME_TOLERANCE)?;
        let (announcement, telegraph) = self.announced.remove(index)?;
        self.spent_telegraphs.extend(telegraph);
        Some(announcement)
    }

    /// The announced lose their places, and are the first of the due again.
    pub fn call_off(&mut self) {
        while let Some((announcement, telegraph)) = self.announced.pop_back() {
            self.spent_telegraphs.extend(telegraph);
            self.due.push_front(announcement.scene);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.call_off();
        self.due.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each has its number for a scene, a telegraph and an x.
    fn announced_for(delays: &[f32]) -> SpawnQueue<usize, usize> {
        let mut queue = SpawnQueue::default();
        for (number, delay) in delays.iter().enumerate() {
            let feet = Vec3::X * number as f32;
            queue.announce(Announcement::new(Some(number), SpawnPoint::new(feet, 0.0), *delay));
            queue.attach_telegraph(feet, number);
        }
        queue
    }

    #[test]
    fn an_enemy_is_ready_on_the_tick_that_its_delay_ends_and_frees_its_place() {
        let mut queue = announced_for(&[2.0, 1.0]);
        let ready = (1..200).find_map(|tick| {
            queue.count_down(1.0 / 60.0);
            Some((tick, queue.pop_ready()?.scene))
        });
        assert_eq!(ready, Some((60, Some(1))));
        assert_eq!(queue.reserved().collect::<Vec<_>>(), [Vec3::ZERO]);
        assert_eq!(queue.spent_telegraphs, [1]);
    }

    #[test]
    fn those_called_off_are_due_again_in_their_order_and_before_the_rest() {
        let mut queue = announced_for(&[1.0, 1.0]);
        queue.push_due(None);
        queue.call_off();
        assert_eq!(queue.due, [Some(0), Some(1), None]);
        assert_eq!((queue.reserved().count(), queue.spent_telegraphs.len()), (0, 2));
    }

    #[test]
    fn a_telegraph_whose_announcement_is_gone_is_spent_at_once() {
        let mut queue = announced_for(&[1.0]);
        queue.attach_telegraph(Vec3::Z, 7);
        assert_eq!([queue.pop_spent_telegraph(), queue.pop_spent_telegraph()], [Some(7), None]);
    }
}
