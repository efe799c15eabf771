export { prepareApp as default } from '../../scripts/app-driver.ts';
